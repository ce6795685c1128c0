//! Plausible wrong solutions. `stress.rs` compiles this file alone, and the argument names the mistake to make.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i128> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (problem, mistake) = (std::env::args().nth(1).unwrap(), std::env::args().nth(2).unwrap());
    let answer = match problem.as_str() {
        "20057" => tornado(&numbers, &mistake),
        "22238" => darting_tower(&numbers, &mistake),
        _ => battle_royale(&numbers, &mistake),
    };
    answer.iter().for_each(|number| println!("{number}"));
}

fn tornado(numbers: &[i128], mistake: &str) -> Vec<i128> {
    let (size, mut sand, mut lost) = (numbers[0], numbers[1..].to_vec(), 0);
    let headings = [(0, -1), (1, 0), (0, 1), (-1, 0)];
    let steps = (0..).flat_map(|leg| vec![headings[leg % 4]; leg / 2 + 1]);
    let (mut row, mut column) = (size / 2, size / 2);
    let skipped = usize::from(mistake == "stops-before-the-corner");
    for (down, right) in steps.take((sand.len() - 1).saturating_sub(skipped)) {
        (row, column) = (row + down, column + right);
        let lifted = sand[(row * size + column) as usize];
        let mut falls = vec![(2, 0, lifted / 20)];
        for (ahead, aside, percent) in [(1, 1, 10), (0, 1, 7), (0, 2, 2), (-1, 1, 1)] {
            falls.extend([aside, -aside].map(|aside| (ahead, aside, lifted * percent / 100)));
        }
        let rest = lifted - falls.iter().map(|fall| fall.2).sum::<i128>();
        falls.push((1, 0, if mistake == "alpha-is-55-percent" { lifted * 55 / 100 } else { rest }));
        for (ahead, aside, amount) in falls {
            let (row, column) = (row + ahead * down + aside * right, column + ahead * right + aside * down);
            let is_inside = (0..size).contains(&row) && (0..size).contains(&column);
            *(if is_inside { &mut sand[(row * size + column) as usize] } else { &mut lost }) += amount;
        }
    }
    vec![lost]
}

fn darting_tower(numbers: &[i128], mistake: &str) -> Vec<i128> {
    let (balloons, attacks) = numbers[2..].split_at(3 * numbers[0] as usize);
    let mut balloons: Vec<Vec<i128>> = balloons.chunks(3).map(Vec::from).collect();
    let hits = |aim: &[i128], at: &[i128]| {
        let (in_line, ahead) = (aim[0] * at[1] == aim[1] * at[0], aim[0] * at[0] + aim[1] * at[1]);
        match mistake {
            "opposite-direction-hits" => in_line && ahead != 0,
            "slopes-as-floats" => aim[1] as f64 / aim[0] as f64 == at[1] as f64 / at[0] as f64 && ahead > 0,
            "origin-hits" => in_line && ahead >= 0,
            _ => in_line && ahead > 0,
        }
    };
    let after = attacks.chunks(3).map(|attack| {
        balloons.iter_mut().filter(|balloon| hits(attack, balloon)).for_each(|balloon| balloon[2] -= attack[2]);
        balloons.retain(|balloon| balloon[2] > 0 || mistake == "zero-hp-survives" && balloon[2] == 0);
        balloons.len() as i128
    });
    after.collect()
}

fn battle_royale(numbers: &[i128], mistake: &str) -> Vec<i128> {
    let (full, (damages, heals)) = (numbers[2], numbers[3..].split_at(numbers[0] as usize));
    let margin = full + heals.iter().sum::<i128>() - damages.iter().sum::<i128>();
    if (if mistake == "sums-in-32-bits" { i128::from(margin as i32) } else { margin }) <= 0 {
        return vec![0];
    }
    let (mut health, mut fought, mut healed, mut order) = (full, 0, 0, Vec::new());
    while fought < damages.len() || healed < heals.len() && mistake != "items-left-over" {
        let is_strong = health > full / 2 || mistake == "fights-at-half" && health == full / 2;
        if healed == heals.len() || is_strong && fought < damages.len() {
            (health, fought) = (health - damages[fought], fought + 1);
            order.push(-(fought as i128));
        } else {
            (health, healed) = (health + heals[healed], healed + 1);
            order.push(healed as i128);
        }
    }
    order
}
