//! The legal actions as a set, against a check of every id.

use crate::{Action, LegalSet, NUM_ACTIONS};

use super::samples::moments;

#[test]
fn a_set_counts_indexes_and_holds_what_the_list_does() {
    for game in (0..3).flat_map(moments) {
        let (set, ids) = (game.position().legal_set(), (0..NUM_ACTIONS as u16 + 70).map(Action));
        let list: Vec<_> = ids.clone().filter(|&id| game.position().check(id).is_ok()).collect();
        assert_eq!((set.len(), set.is_empty()), (list.len(), list.is_empty()));
        assert!((0..=set.len()).all(|index| set.get(index) == list.get(index).copied()));
        assert!(ids.filter(|&action| set.contains(action)).eq(list.iter().copied()));
        assert_eq!(game.position().legal_actions(), list);
        assert_eq!(LegalSet::listing(&list).map(|same| same.len()), Some(list.len()));
    }
}

#[test]
fn only_a_list_of_the_right_form_is_a_set() {
    for ids in [&[0, 1][..], &[4609, 4608], &[4608, 4608], &[4664], &[0, 1, 2, 3, 4, 5, 6, 7, 8]] {
        let actions: Vec<_> = ids.iter().copied().map(Action).collect();
        assert!(LegalSet::listing(&actions).is_none());
    }
}
