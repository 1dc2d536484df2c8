//! Groups of actions, against the previews of the actions one by one.

use crate::{Grouping, Move, Position, Preview};

use super::samples::positions;

fn belong_together(position: &Position, grouping: Grouping, x: Preview, y: Preview) -> bool {
    let moves = [x, y].map(|one| position.move_of(one.action).unwrap());
    let alike = match (grouping, moves) {
        (Grouping::ByTile, [Move::Place(x), Move::Place(y)]) => x.tile == y.tile,
        (Grouping::BySizes, _) => !moves.iter().any(|play| matches!(play, Move::Score(_))),
        _ => false,
    };
    x == y || (alike && x.sizes == y.sizes)
}

#[test]
fn each_action_is_in_the_group_of_the_first_one_like_it() {
    for position in positions(5) {
        let previews = position.preview();
        for grouping in [Grouping::ByTile, Grouping::BySizes, Grouping::None] {
            let (outcomes, groups) = position.outcomes(grouping);
            assert_eq!(groups.len(), previews.len());
            assert!(outcomes.is_sorted_by(|x, y| x.action < y.action));
            let mut counts = vec![0; outcomes.len()];
            for (index, (&one, group)) in previews.iter().zip(groups).enumerate() {
                let from = if grouping == Grouping::None { index } else { 0 };
                let mut others = previews[from..].iter().filter(|other| other.sizes == one.sizes);
                let first = others.find(|&&other| belong_together(&position, grouping, one, other));
                let outcome = outcomes[group];
                assert_eq!(outcome.action, first.unwrap().action);
                assert_eq!((outcome.sizes, outcome.points), (one.sizes, one.points));
                counts[group] += 1;
            }
            assert!(outcomes.iter().map(|outcome| outcome.count).eq(counts));
        }
    }
}
