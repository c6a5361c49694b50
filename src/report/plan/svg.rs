//! A plan as a strip of pictures, in rows that make up about the shape of an upright page.
//!
//! Names are letters, digits and underscores, so no text here needs escaping.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::Drawing;
use crate::puzzle::{Move, Position, Puzzle, Wagon};

/// Pale enough for black lettering, in colour and in greyscale.
const COLOURS: [&str; 10] = [
    "#f6c177", "#9fd3f0", "#a8dcb0", "#f7ee8a", "#f3aaa2", "#c9b8ec", "#8fe0d6", "#f5c3e0",
    "#d9c7a3", "#d4d9de",
];
const STYLE: &str = "\
text{font:12px sans-serif;fill:#111}\
.name{text-anchor:middle}\
.note{font-size:11px;fill:#555}\
.move{font-weight:bold;font-size:13px}\
.frame{fill:none;stroke:#bbb}\
.rail{fill:none;stroke:#555;stroke-width:2}\
.stop{stroke:#b3261e;stroke-width:4}\
.place{fill:none;stroke:#bbb;stroke-dasharray:2 2}\
.wagon{stroke:#666}\
.moved{stroke:#000;stroke-width:2.5}";

const MARGIN: usize = 12;
/// Above the tracks: the move, and the move in words.
const CAPTION: usize = 44;
/// The width of a letter, generously.
const LETTER: usize = 8;
const WAGON_HEIGHT: usize = 19;
/// From one siding down to the next.
const SIDING_PITCH: usize = 32;
/// From one card up to the next.
const CARD_PITCH: usize = 22;
const ENGINE: usize = 40;
const POINTS: usize = 44;

/// Where things go within one picture.
struct Scene<'a> {
    drawing: &'a Drawing<'a>,
    /// The width of a wagon's place.
    pitch: usize,
    /// The room of the longest siding or pile.
    longest: usize,
}

pub fn write(drawing: &Drawing, out: &mut dyn Write) -> io::Result<()> {
    let layout = drawing.layout;
    let longest = layout.sidings().iter().copied().fold(0, usize::max).min(layout.wagons());
    let scene = Scene { drawing, pitch: (drawing.name_width * LETTER + 14).max(30), longest };
    let frames = drawing.positions.len();
    let captions = (0..frames).map(|frame| scene.caption(frame)).collect_vec();
    let caption_width = captions.iter().map(|[_, words]| words.width() * 7).fold(150, usize::max);
    let (width, height) = scene.size();
    let (width, height) = (width.max(caption_width) + 2 * MARGIN, CAPTION + height + MARGIN);
    let upright = |&columns: &usize| frames.div_ceil(columns) * height <= 2 * columns * width;
    let columns = (1..frames).find(upright).unwrap_or(frames);
    let page_width = columns * width + 2 * MARGIN;
    let page_height = frames.div_ceil(columns) * height + 2 * MARGIN;

    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{page_width}" height="{page_height}" viewBox="0 0 {page_width} {page_height}">
<title>A plan for {layout}</title>
<style>{STYLE}</style>
<rect width="100%" height="100%" fill="#fff"/>"##
    )?;
    for (frame, [step, words]) in captions.iter().enumerate() {
        let (x, y) = (MARGIN + frame % columns * width, MARGIN + frame / columns * height);
        writeln!(
            out,
            r#"<g transform="translate({x} {y})">
<rect class="frame" width="{width}" height="{height}"/>
<text class="move" x="{MARGIN}" y="19">{step}</text>
<text x="{MARGIN}" y="35">{words}</text>"#
        )?;
        match layout.puzzle() {
            Puzzle::Inglenook => scene.rails(out)?,
            Puzzle::Cards => scene.table(out)?,
        }
        scene.wagons(frame, out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

impl Scene<'_> {
    /// The width and height of the tracks.
    fn size(&self) -> (usize, usize) {
        let layout = self.drawing.layout;
        match layout.puzzle() {
            Puzzle::Inglenook => (
                self.siding_start() + self.longest * self.pitch + 26 - MARGIN,
                layout.sidings().len() * SIDING_PITCH,
            ),
            Puzzle::Cards => (layout.tracks() * self.pile_pitch(), self.longest * CARD_PITCH + 20),
        }
    }

    fn siding_start(&self) -> usize {
        MARGIN + ENGINE + self.drawing.layout.room(0) * self.pitch + POINTS
    }

    fn pile_pitch(&self) -> usize {
        self.pitch.max(40) + 10
    }

    /// The top left corner of a place, counted in the order in which its track is written.
    fn corner(&self, track: usize, place: usize) -> (usize, usize) {
        match (self.drawing.layout.puzzle(), track) {
            (Puzzle::Cards, _) => (
                MARGIN + track * self.pile_pitch(),
                CAPTION + (self.longest - 1 - place) * CARD_PITCH + 2,
            ),
            (_, 0) => (MARGIN + ENGINE + place * self.pitch, CAPTION + 4),
            _ => {
                (self.siding_start() + place * self.pitch, CAPTION + 4 + (track - 1) * SIDING_PITCH)
            }
        }
    }

    /// The headshunt with its engine, and a fan of numbered sidings.
    fn rails(&self, out: &mut dyn Write) -> io::Result<()> {
        let layout = self.drawing.layout;
        let rail = |track| self.corner(track, 0).1 + WAGON_HEIGHT + 5;
        let (level, start) = (rail(0), self.siding_start());
        let (points, bend) = (start - POINTS, start - POINTS / 2);
        writeln!(
            out,
            r##"<path class="rail" d="M{MARGIN} {level}H{points}"/>
<path fill="#333" d="M{MARGIN} {level}m2 -5v-21h12v9h14v-7h5v7h4v12z"/>"##
        )?;
        wheels(out, MARGIN + 2, level - 5, ENGINE - 5)?;
        for siding in 1..layout.tracks() {
            let (y, end) = (rail(siding), start + layout.room(siding) * self.pitch + 3);
            writeln!(
                out,
                r#"<path class="rail" d="M{points} {level}C{bend} {level} {bend} {y} {start} {y}H{end}"/>
<path class="stop" d="M{end} {y}m0 1v-15"/><text class="note" x="{}" y="{}">{siding}</text>"#,
                end + 7,
                y - 3
            )?;
        }
        Ok(())
    }

    /// A base and a name under each pile.
    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        for pile in 0..self.drawing.layout.tracks() {
            let (x, y) = self.corner(pile, 0);
            writeln!(
                out,
                r#"<path class="rail" d="M{x} {}h{}"/><text class="note name" x="{}" y="{}">{}</text>"#,
                y + CARD_PITCH,
                self.pitch,
                x + self.pitch / 2,
                y + CARD_PITCH + 14,
                self.drawing.heading(pile)
            )?;
        }
        Ok(())
    }

    /// Every place, free or taken. The wagons that have just changed track have a heavy outline.
    fn wagons(&self, frame: usize, out: &mut dyn Write) -> io::Result<()> {
        let Drawing { layout, positions, .. } = self.drawing;
        let (moved, width) = (self.moved(frame), self.pitch - 4);
        for track in 0..layout.tracks() {
            for (place, wagon) in self.drawing.places(&positions[frame], track).iter().enumerate() {
                let (x, y) = self.corner(track, place);
                let shape = format!(
                    r#"x="{}" y="{y}" width="{width}" height="{WAGON_HEIGHT}" rx="2""#,
                    x + 2
                );
                let &Some(wagon) = wagon else {
                    writeln!(out, r#"<rect class="place" {shape}/>"#)?;
                    continue;
                };
                if layout.puzzle() == Puzzle::Inglenook {
                    wheels(out, x + 2, y + WAGON_HEIGHT, width)?;
                }
                writeln!(
                    out,
                    r#"<rect class="{}" {shape} fill="{}"/><text class="name" x="{}" y="{}">{}</text>"#,
                    if moved.contains(&wagon) { "moved" } else { "wagon" },
                    COLOURS[usize::from(wagon) % COLOURS.len()],
                    x + self.pitch / 2,
                    y + 14,
                    layout.name(wagon)
                )?;
            }
        }
        Ok(())
    }

    /// The wagons that changed track in the move that led to a picture, from the left.
    fn moved(&self, frame: usize) -> Vec<Wagon> {
        let positions: &[Position] = &self.drawing.positions;
        let (before, after) = (&positions[frame.saturating_sub(1)], &positions[frame]);
        let mut moved = Vec::new();
        for (track, (old, new)) in before.stacks().iter().zip(after.stacks()).enumerate() {
            if new.len() > old.len() {
                moved = new[old.len()..].to_vec();
                self.drawing.layout.turn_for_writing(track, &mut moved);
            }
        }
        moved
    }

    /// The move that led to a picture: in the notation, and in words.
    fn caption(&self, frame: usize) -> [String; 2] {
        let Drawing { layout, moves, positions, .. } = self.drawing;
        let Some(played) = frame.checked_sub(1) else {
            let plural = if moves.len() == 1 { "" } else { "s" };
            return ["Start".into(), format!("{} move{plural} to make", moves.len())];
        };
        let wagons = match &self.moved(frame)[..] {
            few @ ([_] | [_, _] | [_, _, _]) => few.iter().map(|&w| layout.name(w)).join(", "),
            many => format!("{} wagons", many.len()),
        };
        let words = match moves[played] {
            Move::Shunt { siding, hold } if hold > positions[played].stacks()[0].len() => {
                format!("Collect {wagons} from siding {siding}")
            }
            Move::Shunt { siding, .. } => format!("Leave {wagons} in siding {siding}"),
            Move::Card { to, .. } => format!("Put {wagons} on pile {to}"),
        };
        let finish = if frame == moves.len() { " (finish)" } else { "" };
        [format!("{frame}. {}{finish}", moves[played]), words]
    }
}

/// Two wheels under a body whose bottom left corner is at (x, y).
fn wheels(out: &mut dyn Write, x: usize, y: usize, width: usize) -> io::Result<()> {
    [x + 6, x + width - 6]
        .iter()
        .try_for_each(|x| write!(out, r#"<circle cx="{x}" cy="{}" r="3"/>"#, y + 1))
}
