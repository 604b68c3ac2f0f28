//! Rust with its standard library: collections, formatting, trait objects and thread-local data.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Debug;

thread_local!(static CALLS: Cell<u32> = Cell::new(10));

fn count_call() -> u32 {
    CALLS.with(|calls| calls.replace(calls.get() + 1))
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let mut counts = HashMap::new();
    for word in "a rook and a wren and a jay".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0) += 1;
    }
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort();
    let items: [Box<dyn Debug>; 3] = [Box::new(sorted), Box::new(2.5f64), Box::new(u128::MAX / 7)];
    println!("{:?} {} {}", items, count_call(), count_call());
    0
}
