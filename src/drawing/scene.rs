//! A picture of the tracks.
//!
//! Names are letters, digits and underscores, so no text here needs escaping.

use std::io::{self, Write};

use super::{heading, name_width, places};
use crate::puzzle::{Layout, Pattern, Puzzle, Wagon, Word};

/// Pale enough for black lettering, in colour and in greyscale.
const COLOURS: [&str; 10] = [
    "#f6c177", "#9fd3f0", "#a8dcb0", "#f7ee8a", "#f3aaa2", "#c9b8ec", "#8fe0d6", "#f5c3e0",
    "#d9c7a3", "#d4d9de",
];
pub const STYLE: &str = "\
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

pub const MARGIN: usize = 12;
/// Above the tracks: a title, and a line of words.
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
pub struct Scene<'a> {
    layout: &'a Layout,
    /// The width of a wagon's place.
    pitch: usize,
    /// The room of the longest siding or pile.
    longest: usize,
    /// For each wagon.
    colours: Vec<&'static str>,
}

/// What the wildcards of a goal mean.
pub fn legend(goal: &Pattern) -> String {
    let has = |wildcard| goal.stacks().iter().flatten().any(|&word| word == wildcard);
    let noun = if goal.layout().puzzle() == Puzzle::Cards { "card" } else { "wagon" };
    match (has(Word::Any), has(Word::Run)) {
        (false, false) => String::new(),
        (true, false) => format!("? is any {noun}"),
        (false, true) => format!("* is any {noun}s, or none"),
        (true, true) => format!("? is any {noun}; * is any, or none"),
    }
}

impl<'a> Scene<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let longest = layout.sidings().iter().copied().fold(0, usize::max).min(layout.wagons());
        let mut palette = COLOURS.into_iter().cycle();
        let mut colours = Vec::new();
        for wagon in 0..layout.wagons() as Wagon {
            let of_its_kind = colours.get(usize::from(layout.kind(wagon))).copied();
            colours.extend(of_its_kind.or_else(|| palette.next()));
        }
        Self { layout, pitch: (name_width(layout) * LETTER + 14).max(30), longest, colours }
    }

    /// The width and height of a picture, under which a line with that number of `letters` fits.
    pub fn size(&self, letters: usize) -> [usize; 2] {
        let layout = self.layout;
        let (width, height) = match layout.puzzle() {
            Puzzle::Inglenook => (
                self.siding_start() + self.longest * self.pitch + 26 - MARGIN,
                layout.sidings().len() * SIDING_PITCH,
            ),
            Puzzle::Cards => (layout.tracks() * self.pile_pitch(), self.longest * CARD_PITCH + 20),
        };
        [width.max(7 * letters).max(150) + 2 * MARGIN, CAPTION + height + MARGIN]
    }

    /// Draws the tracks under a caption. The wagons that have just `moved` have a heavy outline.
    pub fn draw(
        &self,
        [title, words]: [&str; 2],
        shown: &Pattern,
        moved: &[Wagon],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, r#"<text class="move" x="{MARGIN}" y="19">{title}</text>"#)?;
        writeln!(out, r#"<text x="{MARGIN}" y="35">{words}</text>"#)?;
        match self.layout.puzzle() {
            Puzzle::Inglenook => self.rails(out)?,
            Puzzle::Cards => self.table(out)?,
        }
        for (track, words) in shown.stacks().iter().enumerate() {
            // On a track that its other words fill, a star stands for nothing.
            let mut words = words.clone();
            while words.len() > self.layout.room(track) {
                let star = words.iter().rposition(|&word| word == Word::Run);
                words.remove(star.expect("the words other than stars fit"));
            }
            for (place, word) in places(self.layout, track, &words).into_iter().enumerate() {
                self.place(self.corner(track, place), word, moved, out)?;
            }
        }
        Ok(())
    }

    fn siding_start(&self) -> usize {
        MARGIN + ENGINE + self.layout.room(0) * self.pitch + POINTS
    }

    fn pile_pitch(&self) -> usize {
        self.pitch.max(40) + 10
    }

    /// The top left corner of a place, counted in the order in which its track is written.
    fn corner(&self, track: usize, place: usize) -> (usize, usize) {
        match (self.layout.puzzle(), track) {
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
        let layout = self.layout;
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
        for pile in 0..self.layout.tracks() {
            let (x, y) = self.corner(pile, 0);
            writeln!(
                out,
                r#"<path class="rail" d="M{x} {}h{}"/><text class="note name" x="{}" y="{}">{}</text>"#,
                y + CARD_PITCH,
                self.pitch,
                x + self.pitch / 2,
                y + CARD_PITCH + 14,
                heading(self.layout, pile)
            )?;
        }
        Ok(())
    }

    /// One place, free or taken. Wagons that are alike have one colour, and wildcards have none.
    fn place(
        &self,
        (x, y): (usize, usize),
        word: Option<Word>,
        moved: &[Wagon],
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let layout = self.layout;
        let width = self.pitch - 4;
        let shape =
            format!(r#"x="{}" y="{y}" width="{width}" height="{WAGON_HEIGHT}" rx="2""#, x + 2);
        let Some(word) = word else { return writeln!(out, r#"<rect class="place" {shape}/>"#) };
        let (class, colour, name) = match word {
            Word::Run => ("place", "none", "*".into()),
            Word::Any => ("wagon", "#fff", "?".into()),
            Word::Wagon(wagon) | Word::Alike(wagon) => (
                if moved.contains(&wagon) { "moved" } else { "wagon" },
                self.colours[usize::from(wagon)],
                layout.name(wagon).to_string(),
            ),
        };
        if layout.puzzle() == Puzzle::Inglenook && word != Word::Run {
            wheels(out, x + 2, y + WAGON_HEIGHT, width)?;
        }
        writeln!(
            out,
            r#"<rect class="{class}" {shape} fill="{colour}"/><text class="name" x="{}" y="{}">{name}</text>"#,
            x + self.pitch / 2,
            y + 14
        )
    }
}

/// Two wheels under a body whose bottom left corner is at (x, y).
fn wheels(out: &mut dyn Write, x: usize, y: usize, width: usize) -> io::Result<()> {
    [x + 6, x + width - 6]
        .iter()
        .try_for_each(|x| write!(out, r#"<circle cx="{x}" cy="{}" r="3"/>"#, y + 1))
}
