//! Inputs for 22238, and a reference that tries every attack on every balloon.

use contest_jury::{Choices, Jury, line, numbers};

contest_jury::main!(DartingTower);

struct DartingTower;

const BILLION: i64 = 1_000_000_000;

impl Jury for DartingTower {
    fn generate(&self, choices: &mut Choices) -> String {
        let rays = choices.list(1..=4, ray);
        let strongest = choices.pick(&[5, 100, BILLION]);
        let balloons = choices.list(0..=200_000, |choices| {
            let (x, y) = choices.pick(&rays);
            let scale = choices.int(1..=BILLION / x.abs().max(y.abs()));
            line([x * scale, y * scale, choices.int(1..=strongest)])
        });
        let attacks = choices.list(0..=200_000, |choices| {
            let (x, y) = choices.pick(&rays);
            let (x, y) = aim(choices, x, y);
            line([x, y, choices.int(1..=strongest)])
        });
        line([balloons.len(), attacks.len()]) + &balloons.concat() + &attacks.concat()
    }

    fn largest(&self, choices: &mut Choices) -> Option<String> {
        Some(one_ray(choices, 200_000))
    }

    fn reference(&self, input: &str) -> String {
        let (mut balloons, attacks) = parse(input);
        let mut answer = String::new();
        for attack in attacks {
            balloons.iter_mut().filter(|balloon| hits(attack, **balloon)).for_each(|balloon| balloon[2] -= attack[2]);
            balloons.retain(|balloon| balloon[2] > 0);
            answer += &line([balloons.len()]);
        }
        answer
    }

    /// With one ray, a balloon pops at the first attack whose running total reaches its hp.
    fn largest_reference(&self, input: &str) -> Option<String> {
        let (balloons, attacks) = parse(input);
        let mut totals = Vec::new();
        for attack in attacks {
            totals.push(totals.last().unwrap_or(&0) + if hits(attack, balloons[0]) { attack[2] } else { 0 });
        }
        let mut pops = vec![0; totals.len() + 1];
        for balloon in &balloons {
            pops[totals.partition_point(|&total| total < balloon[2])] += 1;
        }
        let mut left = balloons.len();
        let after_each = pops[..totals.len()].iter().map(|popped| {
            left -= popped;
            line([left])
        });
        Some(after_each.collect())
    }
}

/// `count` distinct balloons on one ray, and as many attacks. Half hit, adding up to about the highest hp.
pub fn one_ray(choices: &mut Choices, count: i64) -> String {
    let (mut input, spacing) = (line([count, count]), BILLION / 7 / count);
    for balloon in 0..count {
        let scale = balloon * 7919 % count * spacing + choices.uniform(1..=spacing);
        input += &line([3 * scale, -7 * scale, choices.uniform(1..=BILLION)]);
    }
    for _ in 0..count {
        let scale = choices.uniform(1..=BILLION / 7);
        let miss = (choices.uniform(-BILLION..=BILLION), choices.uniform(-BILLION..=BILLION));
        let (x, y) = choices.pick(&[(3 * scale, -7 * scale), miss]);
        input += &line([x, y, choices.uniform(1..=4 * BILLION / count)]);
    }
    input
}

/// A point other than the origin: near it, on an axis, anywhere, or where floats cannot tell slopes apart.
fn ray(choices: &mut Choices) -> (i64, i64) {
    let (x, y) = match choices.pick(&["near", "near", "axis", "steep", "any"]) {
        "near" => (choices.int(1..=4), choices.int(-4..=4)),
        "axis" => (1, 0),
        "steep" => {
            let y = BILLION - choices.int(0..=3);
            (y - 1, y)
        }
        _ => (choices.int(1..=BILLION), choices.int(-BILLION..=BILLION)),
    };
    choices.pick(&[(x, y), (-y, x), (-x, -y), (y, -x)])
}

/// An attack along the ray through (x, y), or one that a careless solution would take for that.
fn aim(choices: &mut Choices, x: i64, y: i64) -> (i64, i64) {
    let farthest = choices.pick(&[1, 3, i64::MAX / 2 / x.abs().max(y.abs())]);
    let scale = choices.int(1..=farthest);
    let (x, y) = (x * scale, y * scale);
    let beside = (x - x.signum(), y - y.signum());
    let extreme = (if x < 0 { i64::MIN } else { i64::MAX }, if y < 0 { i64::MIN } else { 0 });
    choices.pick(&[
        (x, y),
        (x, y),
        (x, y),
        (x, y),
        (x, y),
        (-x, -y),
        beside,
        (x, -y),
        (x + (1 << 32), y),
        (0, 0),
        extreme,
    ])
}

fn hits([x, y, _]: [i128; 3], [balloon_x, balloon_y, _]: [i128; 3]) -> bool {
    x * balloon_y == y * balloon_x && (x.signum(), y.signum()) == (balloon_x.signum(), balloon_y.signum())
}

/// The balloons and the attacks.
fn parse(input: &str) -> (Vec<[i128; 3]>, Vec<[i128; 3]>) {
    let numbers: Vec<i128> = numbers(input);
    let mut balloons: Vec<[i128; 3]> = numbers[2..].chunks(3).map(|row| [row[0], row[1], row[2]]).collect();
    let attacks = balloons.split_off(numbers[0] as usize);
    (balloons, attacks)
}
