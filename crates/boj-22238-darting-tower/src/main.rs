//! A tower at the origin fires along rays, and each attack damages every balloon on its ray.
//! How many balloons are left after each attack?
//!
//! **Idea.** Sort each ray's balloons by hp, and keep only the total damage that the ray has taken. An attack
//! adds to that total, and pops the weakest balloons for as long as their hp does not exceed it.
//!
//! **Why it is right.** All the balloons on a ray take the same damage, so they pop in order of hp. Two points
//! share a ray exactly when their cross product is 0 and their dot product is positive, or equally when they
//! are the same after dividing each by the gcd of its coordinates. The products test for the first balloon's
//! ray, which is the only one that the statement allows. Any others are found by gcd, in a hash map.
//!
//! **Cost.** O((N + M) log N) time and 8 bytes a balloon. Each point off the first ray adds a gcd.
//!
//! **Overflow.** An attack has 64-bit coordinates and a balloon 31-bit ones, so products are taken in an
//! `i128`. A ray's damage saturates at 2³² − 1, which is above any hp.

use rustc_hash::FxHashMap;
use shared_io::prelude::*;
use std::ops::Range;

const BILLION: i64 = 1_000_000_000;

fn main() -> std::process::ExitCode {
    shared_io::run(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    let balloon_count: usize = input.read_in("N", 0..=5_000_000)?;
    let attack_count: usize = input.read_in("M", 0..=5_000_000)?;

    let mut balloons = Balloons::default();
    for _ in 0..balloon_count {
        let (place, hp) = read_balloon(input)?;
        balloons.add(place, hp);
    }

    let mut sky = Sky::new(balloons);
    for _ in 0..attack_count {
        let aim = Point { x: input.read_in("x", i64::MIN..=i64::MAX)?, y: input.read_in("y", i64::MIN..=i64::MAX)? };
        sky.attack(aim, input.read_in("d", 1..=BILLION as u32)?);
        output.line(sky.balloons_left);
    }
    Ok(())
}

fn read_balloon(input: &mut Input) -> Result<(Point, u32)> {
    let x = input.read_in("x", -BILLION..=BILLION)?;
    let y = input.read_in("y", -BILLION..=BILLION)?;
    if (x, y) == (0, 0) {
        return Err(input.reject("a balloon must not be at the origin, found 0 0"));
    }
    Ok((Point { x, y }, input.read_in("hp", 1..=BILLION as u32)?))
}

/// The hp of the balloons as they arrive: those on the first one's ray, and the others.
#[derive(Default)]
struct Balloons {
    first: Point,
    on_first_ray: Vec<u32>,
    others: Vec<(Direction, u32)>,
}

impl Balloons {
    fn add(&mut self, place: Point, hp: u32) {
        if self.on_first_ray.is_empty() {
            self.first = place;
        }
        if place.shares_ray_with(self.first) {
            self.on_first_ray.push(hp);
        } else {
            self.others.push((place.direction().expect("a balloon is in bounds and off the origin"), hp));
        }
    }
}

struct Sky {
    /// Every balloon's hp, ray after ray, with the weakest of each ray first.
    hp: Vec<u32>,
    rays: Rays,
    balloons_left: usize,
}

impl Sky {
    fn new(mut balloons: Balloons) -> Self {
        let mut hp = radix_sorted(balloons.on_first_ray);
        let first_ray = Ray { damage: 0, afloat: 0..hp.len() as u32 };

        balloons.others.sort_unstable();
        let mut others = FxHashMap::default();
        others.reserve(balloons.others.len());
        for (direction, balloon_hp) in balloons.others {
            let place = hp.len() as u32;
            let ray = others.entry(direction).or_insert(Ray { damage: 0, afloat: place..place });
            ray.afloat.end += 1;
            hp.push(balloon_hp);
        }
        Self { balloons_left: hp.len(), hp, rays: Rays { first: balloons.first, first_ray, others } }
    }

    fn attack(&mut self, aim: Point, damage: u32) {
        if let Some(ray) = self.rays.toward(aim) {
            self.balloons_left -= ray.take(damage, &self.hp);
        }
    }
}

/// The rays that have balloons: the one through the point `first`, and the others.
struct Rays {
    first: Point,
    first_ray: Ray,
    others: FxHashMap<Direction, Ray>,
}

impl Rays {
    /// With one ray, as in the statement, this takes no gcd. That saves a third of the run.
    fn toward(&mut self, aim: Point) -> Option<&mut Ray> {
        if aim.shares_ray_with(self.first) {
            return Some(&mut self.first_ray);
        }
        if self.others.is_empty() {
            return None;
        }
        self.others.get_mut(&aim.direction()?)
    }
}

struct Ray {
    damage: u32,
    /// Where its unpopped balloons are in `Sky::hp`.
    afloat: Range<u32>,
}

impl Ray {
    /// Returns how many balloons pop.
    fn take(&mut self, damage: u32, hp: &[u32]) -> usize {
        self.damage = self.damage.saturating_add(damage);
        let afloat = &hp[self.afloat.start as usize..self.afloat.end as usize];
        let popped = afloat.iter().take_while(|&&hp| hp <= self.damage).count();
        self.afloat.start += popped as u32;
        popped
    }
}

#[derive(Clone, Copy, Default)]
struct Point {
    x: i64,
    y: i64,
}

/// The first lattice point on a ray.
type Direction = (i32, i32);

impl Point {
    fn shares_ray_with(self, other: Self) -> bool {
        let times = |a: i64, b: i64| i128::from(a) * i128::from(b);
        let cross = times(self.x, other.y) - times(self.y, other.x);
        let dot = times(self.x, other.x) + times(self.y, other.y);
        cross == 0 && dot > 0
    }

    /// `None` for the origin, and for a ray that no balloon can be on.
    fn direction(self) -> Option<Direction> {
        let divisor = gcd(self.x.unsigned_abs(), self.y.unsigned_abs());
        let reduce = |v: i64| Some(i32::try_from(v.unsigned_abs().checked_div(divisor)?).ok()? * v.signum() as i32);
        Some((reduce(self.x)?, reduce(self.y)?))
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Sorts numbers below 2³⁰, ten bits at a time. In place of `sort_unstable`, it saves a seventh of the run with
/// Baekjoon's rustc 1.73, and an eleventh with 1.95.
fn radix_sorted(mut values: Vec<u32>) -> Vec<u32> {
    let mut sorted = vec![0; values.len()];
    for shift in [0, 10, 20] {
        let digit = |value: u32| (value >> shift) as usize % 1024;
        let mut next_place = [0; 1025];
        for &value in &values {
            next_place[digit(value) + 1] += 1;
        }
        for digit in 1..1024 {
            next_place[digit] += next_place[digit - 1];
        }
        for &value in &values {
            sorted[next_place[digit(value)]] = value;
            next_place[digit(value)] += 1;
        }
        std::mem::swap(&mut values, &mut sorted);
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_is_the_first_lattice_point() {
        let direction = |x, y| Point { x, y }.direction();
        assert_eq!(direction(-84, 36), Some((-7, 3)));
        assert_eq!(direction(0, i64::MIN), Some((0, -1)));
        assert_eq!(direction(i64::MIN, i64::MIN), Some((-1, -1)));
        assert_eq!(direction((1 << 32) + 1, 1), None);
        assert_eq!(direction(0, 0), None);
    }
}
