//! Inputs for 20057, and a reference that turns the diagram itself and finds the spiral by looking left.

use contest_jury::{Choices, Jury, line, numbers};

contest_jury::main!(Tornado);

struct Tornado;

/// The percentages for a move to the left, around the cell entered.
const DIAGRAM: [[i64; 5]; 5] = [[0, 0, 2, 0, 0], [0, 10, 7, 1, 0], [5, 0, 0, 0, 0], [0, 10, 7, 1, 0], [0, 0, 2, 0, 0]];

impl Jury for Tornado {
    fn generate(&self, choices: &mut Choices) -> String {
        let size = 2 * choices.len(0..=20) + 1;
        match choices.pick(&["any", "any", "sparse", "full"]) {
            "any" => grid(size, |_| choices.int(0..=1000)),
            "sparse" => grid(size, |_| choices.pick(&[0, 0, 0, 1]) * choices.int(0..=1000)),
            _ => grid(size, |_| 1000),
        }
    }

    fn largest(&self, choices: &mut Choices) -> Option<String> {
        Some(random_sand(choices, 499))
    }

    fn reference(&self, input: &str) -> String {
        let numbers: Vec<i64> = numbers(input);
        let (size, mut sand) = (numbers[0], numbers[1..].to_vec());
        let index = |row, column| {
            ((0..size).contains(&row) && (0..size).contains(&column)).then(|| (row * size + column) as usize)
        };
        let mut visited = vec![false; sand.len()];
        let (mut row, mut column, mut heading, mut lost) = (size / 2, size / 2, (-1, 0), 0);
        while (row, column) != (0, 0) {
            visited[index(row, column).unwrap()] = true;
            let turned = (-heading.1, heading.0);
            if !visited[index(row + turned.0, column + turned.1).unwrap()] {
                heading = turned;
            }
            (row, column) = (row + heading.0, column + heading.1);

            let lifted = std::mem::take(&mut sand[index(row, column).unwrap()]);
            let mut falls = Vec::new();
            for (side, percents) in (-2..).zip(DIAGRAM) {
                falls.extend((-2..).zip(percents).map(|(back, percent)| (back, side, lifted * percent / 100)));
            }
            falls.push((-1, 0, lifted - falls.iter().map(|fall| fall.2).sum::<i64>()));
            for (back, side, amount) in falls {
                match index(row - back * heading.0 + side * heading.1, column - back * heading.1 + side * heading.0) {
                    Some(cell) => sand[cell] += amount,
                    None => lost += amount,
                }
            }
        }
        line([lost])
    }

    fn largest_reference(&self, input: &str) -> Option<String> {
        Some(self.reference(input))
    }
}

pub fn random_sand(choices: &mut Choices, size: usize) -> String {
    grid(size, |cell| if cell == size * size / 2 { 0 } else { choices.uniform(0..=1000) })
}

fn grid(size: usize, mut sand: impl FnMut(usize) -> u32) -> String {
    let rows: String = (0..size).map(|row| line((0..size).map(|column| sand(row * size + column)))).collect();
    line([size]) + &rows
}
