//! The inputs, with answers that no contender had a hand in.

#[path = "../../../crates/boj-19639-battle-royale/jury.rs"]
mod battle_royale;
#[path = "../../../crates/boj-22238-darting-tower/jury.rs"]
mod darting_tower;
#[path = "../../../crates/boj-20057-tornado/jury.rs"]
mod tornado;

use contest_jury::{Choices, Jury, line};
use std::ops::RangeInclusive;

/// The end of the name of a workload with ten times the input of another.
pub const TENFOLD: &str = "-x10";

pub struct Workload {
    pub name: &'static str,
    pub kind: Kind,
    pub make: fn() -> Task,
}

pub enum Kind {
    /// The argument that the contenders take.
    Io(&'static str),
    /// The same, for a workload that proconio does not run.
    Text(&'static str),
    Problem(&'static str),
}

pub struct Task {
    pub input: String,
    pub answer: String,
    /// Where there are many right answers.
    pub checker: Option<&'static dyn Jury>,
}

const fn workload(name: &'static str, kind: Kind, make: fn() -> Task) -> Workload {
    Workload { name, kind, make }
}

pub const ALL: &[Workload] = &[
    workload("pairs-18-digits", Kind::Io("pairs"), || pairs(|_| 0..=10u64.pow(18))),
    workload("pairs-mixed-digits", Kind::Io("pairs"), || pairs(|digits| 10u64.pow(digits - 1)..=10u64.pow(digits) - 1)),
    workload("sum-small", Kind::Io("small"), || sum(2_000_000, 0..=1000)),
    workload("sum-signed", Kind::Io("signed"), || sum(1_200_000, -1_000_000_000..=1_000_000_000)),
    workload("echo-small", Kind::Text("echo"), echo),
    workload("sum-floats", Kind::Io("floats"), || {
        tokens(0..=9999, |choices, whole| format!("{whole}.{:06}", choices.uniform(0..=999_999)))
    }),
    workload("sum-word-lengths", Kind::Io("strings"), || tokens(1..=12, word)),
    workload("borrowed-words", Kind::Text("words"), || tokens(1..=12, word)),
    workload("queries", Kind::Text("queries"), queries),
    workload("lines", Kind::Text("lines"), || tokens(1..=60, sentence)),
    workload("grids", Kind::Text("grids"), grids),
    workload("write-words", Kind::Text("write-words"), || {
        written(|index| ["YES", "NO", "IMPOSSIBLE"][index % 3].into())
    }),
    workload("write-floats", Kind::Text("write-floats"), || written(sevenths)),
    workload("println", Kind::Text("println"), || written(|index| format!("{index} {}", index % 1000))),
    workload("20057", Kind::Problem("20057"), || judged(tornado::JURY, tornado::random_sand(&mut choices(), 499))),
    workload("20057-x10", Kind::Problem("20057"), || judged(tornado::JURY, tornado::random_sand(&mut choices(), 1579))),
    workload("22238", Kind::Problem("22238"), || {
        judged(darting_tower::JURY, darting_tower::one_ray(&mut choices(), 200_000))
    }),
    workload("22238-x10", Kind::Problem("22238"), || {
        judged(darting_tower::JURY, darting_tower::one_ray(&mut choices(), 2_000_000))
    }),
    workload("22238-own-rays", Kind::Problem("22238"), own_rays),
    workload("19639", Kind::Problem("19639"), || game(100_000)),
    workload("19639-x10", Kind::Problem("19639"), || game(1_000_000)),
];

fn choices() -> Choices {
    Choices::random(1, 0)
}

fn judged(jury: &dyn Jury, input: String) -> Task {
    Task {
        answer: jury.largest_reference(&input).expect("each of our juries answers large inputs"),
        input,
        checker: None,
    }
}

fn game(size: usize) -> Task {
    Task {
        checker: Some(battle_royale::JURY),
        ..judged(battle_royale::JURY, battle_royale::winnable(&mut choices(), size))
    }
}

/// A million pairs. `range` gets a random number of digits for each pair.
fn pairs(range: fn(u32) -> RangeInclusive<u64>) -> Task {
    let (mut choices, mut input, mut answer) = (choices(), line([1_000_000]), String::new());
    for _ in 0..1_000_000 {
        let range = range(choices.uniform(1..=18));
        let pair = [choices.uniform(range.clone()), choices.uniform(range)];
        input += &line(pair);
        answer += &line([pair[0] + pair[1]]);
    }
    Task { input, answer, checker: None }
}

fn sum(count: usize, range: RangeInclusive<i64>) -> Task {
    let mut choices = choices();
    let values: Vec<i64> = (0..count).map(|_| choices.uniform(range.clone())).collect();
    Task { input: line([count]) + &line(&values), answer: line([values.iter().sum::<i64>()]), checker: None }
}

/// Two million numbers up to 1000, to be written back.
fn echo() -> Task {
    let input = sum(2_000_000, 0..=1000).input;
    Task { answer: input.split_whitespace().skip(1).map(|value| line([value])).collect(), input, checker: None }
}

/// A million tokens, one a line. Each is made from a random number, and the answer is the sum of those.
fn tokens(range: RangeInclusive<i64>, make: fn(&mut Choices, i64) -> String) -> Task {
    let mut choices = choices();
    let worths: Vec<i64> = (0..1_000_000).map(|_| choices.uniform(range.clone())).collect();
    let input: String = worths.iter().map(|&worth| line([make(&mut choices, worth)])).collect();
    Task { input: line([worths.len()]) + &input, answer: line([worths.iter().sum::<i64>()]), checker: None }
}

fn word(choices: &mut Choices, len: i64) -> String {
    (0..len).map(|_| char::from(choices.uniform(b'a'..=b'z'))).collect()
}

fn sentence(choices: &mut Choices, len: i64) -> String {
    word(choices, len).replace(['a', 'b', 'c', 'd'], " ")
}

/// A million lines like `Q 12 34`, with numbers up to 100. `Q` adds its two numbers, and `U` subtracts them.
fn queries() -> Task {
    let (mut choices, mut input, mut total) = (choices(), line([1_000_000]), 0i64);
    for _ in 0..1_000_000 {
        let (verb, sign) = choices.pick(&[('Q', 1), ('U', -1)]);
        let (left, right) = (choices.uniform(1..=100), choices.uniform(1..=100));
        input += &format!("{verb} {left} {right}\n");
        total += left + sign * right;
    }
    Task { input, answer: line([total]), checker: None }
}

/// Forty grids of 500 by 500. The answer is how many rows start with a wall.
fn grids() -> Task {
    let (mut choices, mut input, mut walls) = (choices(), line([40]), 0);
    for _ in 0..40 {
        input += &line([500, 500]);
        for _ in 0..500 {
            let row = word(&mut choices, 500).replace(|letter| letter < 'h', "#").replace(char::is_alphabetic, ".");
            walls += usize::from(row.starts_with('#'));
            input += &line([row]);
        }
    }
    Task { input, answer: line([walls]), checker: None }
}

/// A million lines of output, from no input but their number.
fn written(make: fn(usize) -> String) -> Task {
    Task { input: line([1_000_000]), answer: (0..1_000_000).map(|index| make(index) + "\n").collect(), checker: None }
}

/// The number divided by 7, to six decimals, worked out in integers.
fn sevenths(number: usize) -> String {
    format!("{}.{:06}", number / 7, (number % 7 * 2_000_000 + 7) / 14)
}

/// Every balloon has a ray of its own, because its x is one prime and its y is below that. Every other attack
/// pops one, and the rest aim the opposite way.
fn own_rays() -> Task {
    const COUNT: i64 = 200_000;
    let mut choices = choices();
    let heights: Vec<i64> = (0..COUNT).map(|step| step * 7919 % COUNT * 4000 + choices.uniform(1..=4000)).collect();
    let point = |index: i64, sign: i64| line([sign * 999_999_937, sign * heights[index as usize], 1]);
    let balloons: String = (0..COUNT).map(|index| point(index, 1)).collect();
    let attacks: String = (0..COUNT).map(|turn| point(turn * 101 % COUNT, 1 - turn % 2 * 2)).collect();
    let answer = (0..COUNT).map(|turn| line([COUNT - turn / 2 - 1])).collect();
    Task { input: line([COUNT, COUNT]) + &balloons + &attacks, answer, checker: None }
}
