//! Inlined functions with Rust's names: a method of a trait, and some from the standard library.
#![no_std]

pub trait Weigh {
    fn weigh(&self) -> u32;
}

impl Weigh for u32 {
    #[inline(always)]
    fn weigh(&self) -> u32 {
        self.rotate_left(3).wrapping_mul(*self)
    }
}

#[inline(always)]
fn add(total: u32, number: &u32) -> u32 {
    total.wrapping_add(number.weigh())
}

pub fn total(numbers: &[u32]) -> u32 {
    numbers.iter().fold(0, add)
}
