//! The plans that `reproduce` writes: for the paper's figures, and from each of its starts.

use itertools::{Itertools, chain};

use super::claims::FIGURES;
use crate::control::Control;
use crate::drawing::Drawing;
use crate::error::Result;
use crate::plan::{Method, Outcome, compare, solve};
use crate::puzzle::{Layout, Pattern};

/// A shortest plan for each of Figures 2 to 4, as text, LaTeX and SVG: file names and contents.
pub fn figures(control: &Control) -> Result<Vec<(String, Vec<u8>)>> {
    let classic = Layout::classic();
    let mut files = Vec::new();
    for (figure, start, goals, _) in FIGURES {
        let start = classic.position(start)?;
        let goals: Vec<Pattern> = goals.iter().map(|goal| classic.pattern(goal)).try_collect()?;
        let Outcome::Solved(found) = solve(&classic, &start, &goals, Method::Optimal, control)?
        else {
            unreachable!("the paper shows a plan");
        };
        let drawing = Drawing::new(&classic, &start, &found.plan)?.with_goal(&goals)?;
        let (mut text, mut latex, mut svg) = (Vec::new(), Vec::new(), Vec::new());
        drawing.write_text(&mut text)?;
        drawing.write_latex(&mut latex)?;
        drawing.write_svg(&mut svg)?;
        let name = |extension| format!("{}.{extension}", figure.to_lowercase().replace(' ', ""));
        files.extend([(name("txt"), text), (name("tex"), latex), (name("svg"), svg)]);
    }
    Ok(files)
}

/// The rows of a table of each method's plans over the paper's starts, to a goal that all accept.
pub fn planners(control: &Control) -> Result<Vec<[String; 6]>> {
    let classic = Layout::classic();
    let (from, to) = ("shuffled", "*|*|*|45678");
    let (starts, goals) = ([classic.pattern(from)?], [classic.pattern(to)?]);
    let scores = compare(&classic, &starts, &goals, &Method::ALL, control)?;
    let rows = scores.iter().map(|score| {
        let (starts, mean) = (score.starts.to_string(), format!("{:.2}", score.mean));
        [score.method.to_string(), from.into(), to.into(), starts, mean, score.longest.to_string()]
    });
    let header = ["method", "from", "to", "starts", "mean", "longest"].map(String::from);
    Ok(chain([header], rows).collect())
}
