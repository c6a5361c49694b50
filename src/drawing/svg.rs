//! A plan as a strip of pictures.

use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::frames::Frames;
use super::scene::{Scene, legend};
use super::{Drawing, Frame};
use crate::error::counted;

pub fn strip<'a>(drawing: &'a Drawing) -> Frames<'a> {
    let scene = Scene::new(drawing.layout);
    let legend = drawing.goal.as_ref().map(legend).unwrap_or_default();
    let letters = drawing.frames().map(|frame| caption(drawing, &frame)[1].width());
    let size = scene.size(letters.fold(legend.len(), usize::max));
    let count = drawing.moves.len() + 1 + usize::from(drawing.goal.is_some());
    let mut goal = drawing.goal.as_ref();
    let mut frames = drawing.frames();
    let draw = move |_, out: &mut dyn Write| {
        if let Some(goal) = goal.take() {
            return scene.draw(["Goal", &legend], goal, &[], out);
        }
        let frame = frames.next().expect("a frame for the start and for each move");
        let [step, words] = caption(drawing, &frame);
        scene.draw([&step, &words], &(&frame.position).into(), &frame.moved, out)
    };
    Frames { count, size, draw: Box::new(draw) }
}

/// The move that led to a picture: in the notation, and in words.
fn caption(drawing: &Drawing, frame: &Frame) -> [String; 2] {
    let moves = drawing.moves.len();
    let Some(step) = frame.step else {
        return ["Start".into(), format!("{} to make", counted(moves, "move"))];
    };
    let finish = if frame.number == moves { " (finish)" } else { "" };
    [format!("{}. {step}{finish}", frame.number), frame.in_words()]
}
