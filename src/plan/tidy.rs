//! The one clean-up that every plan passes through.

use super::notation::Plan;
use crate::control::Control;
use crate::error::Result;
use crate::puzzle::{Layout, Move, Pattern, Position};

/// Drops the redundant moves of a legal plan, and everything after it first meets a goal.
pub fn tidy(
    layout: &Layout,
    start: &Position,
    goals: &[Pattern],
    mut moves: Vec<Move>,
    control: &Control,
) -> Result<Plan> {
    merge(start.stacks()[0].len(), &mut moves, control)?;
    // A match takes time in proportion to the wagons, so a large layout looks less often.
    let stride = layout.wagons().div_ceil(32);
    let mut position = start.clone();
    for played in 0..moves.len() {
        // Many goals make a step long.
        control.check_at(played * goals.len().next_power_of_two())?;
        if played % stride == 0 && goals.iter().any(|goal| goal.matches(&position)) {
            moves.truncate(played);
            break;
        }
        layout.play(&mut position, moves[played]).expect("planners make legal moves");
    }
    Ok(Plan(moves))
}

/// Two visits in a row to one siding become one, and so do two moves in a row of one card. What
/// then moves nothing is dropped, which may bring another such pair together.
fn merge(held_at_first: usize, moves: &mut Vec<Move>, control: &Control) -> Result<()> {
    let mut kept = 0_usize;
    for next in 0..moves.len() {
        control.check_at(next)?;
        let mut step = moves[next];
        match (moves[..kept].last(), &mut step) {
            (Some(Move::Shunt { siding: last, .. }), Move::Shunt { siding, .. })
                if last == siding =>
            {
                kept -= 1;
            }
            (Some(&Move::Card { from: origin, to: halt }), Move::Card { from, .. })
                if halt == *from =>
            {
                *from = origin;
                kept -= 1;
            }
            _ => {}
        }
        let moves_nothing = match (moves[..kept].last(), step) {
            (_, Move::Card { from, to }) => from == to,
            (Some(&Move::Shunt { hold: held, .. }), Move::Shunt { hold, .. }) => hold == held,
            (_, Move::Shunt { hold, .. }) => hold == held_at_first,
        };
        if !moves_nothing {
            moves[kept] = step;
            kept += 1;
        }
    }
    moves.truncate(kept);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(held: usize, text: &str) -> String {
        let Plan(mut moves) = text.parse().unwrap();
        merge(held, &mut moves, &Control::default()).unwrap();
        Plan(moves).to_string().replace(" home", "")
    }

    #[test]
    fn visits_to_one_siding_merge_or_cancel() {
        assert_eq!(merged(0, "m1 p1 m1 p3 m2 p0"), "m1 p3 m2 p0");
        assert_eq!(merged(0, "m1 p2 m3 p0 m3 p2 m1 p0"), "");
        assert_eq!(merged(1, "m1 p2 m1 p1 m2 p0"), "m2 p0");
        assert_eq!(merged(1, "m1 p2 m3 p0 m3 p2 m1 p0"), "m1 p0");
    }

    #[test]
    fn tidying_heeds_the_time_limit() {
        let late = Control::default().with_time_limit(std::time::Duration::ZERO);
        let layout = Layout::classic();
        let Plan(moves) = "m3 p2".parse().unwrap();
        assert!(tidy(&layout, &layout.sorted(), &[], moves, &late).is_err());
    }

    #[test]
    fn moves_of_one_card_merge_or_cancel() {
        assert_eq!(merged(0, "0>1 1>2 0>1"), "0>2 0>1");
        assert_eq!(merged(0, "0>1 0>2 2>3 3>0 1>0"), "");
    }
}
