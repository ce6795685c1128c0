//! Inputs for 19639, a search over every order, and a checker that replays one.

use contest_jury::{Choices, Jury, line, numbers};
use std::collections::HashSet;

contest_jury::main!(BattleRoyale);

struct BattleRoyale;

impl Jury for BattleRoyale {
    fn generate(&self, choices: &mut Choices) -> String {
        let limit = choices.pick(&[12, 12, 100_000, 1_000_000_000]);
        let full: i64 = choices.int(1..=limit);
        // Values near the cap make close games, and sums past 32 bits.
        let lowest = choices.pick(&[0, 0, full / 4, full / 2]);
        let damages = choices.list(0..=100_000, |choices| choices.int(lowest..=full / 2));
        let heals = choices.list(0..=100_000, |choices| choices.int(lowest..=full / 2));
        Game { full, damages, heals }.to_input()
    }

    fn largest(&self, choices: &mut Choices) -> Option<String> {
        Some(winnable(choices, 100_000))
    }

    fn reference(&self, input: &str) -> String {
        Game::parse(input).solve().unwrap_or(vec![0]).into_iter().map(|step| line([step])).collect()
    }

    fn largest_reference(&self, input: &str) -> Option<String> {
        Some(self.reference(input))
    }

    fn check(&self, input: &str, output: &str, _answer: &str) -> Result<(), String> {
        let game = Game::parse(input);
        let is_plain = |token: &str, step: &i64| step.to_string() == token;
        let parse = |token: &str| {
            token.parse().ok().filter(|step| is_plain(token, step)).ok_or(format!("`{token:.40}` is not a step"))
        };
        let order: Vec<i64> = output.split_whitespace().map(parse).collect::<Result<_, _>>()?;
        if order != [0] {
            game.replay(&order)
        } else if game.solve().is_some() {
            Err("the output is 0, but the game can be won".into())
        } else {
            Ok(())
        }
    }
}

/// `count` random values of each kind, with the larger sum given to the items.
pub fn winnable(choices: &mut Choices, count: usize) -> String {
    let mut lists = [(); 2].map(|()| (0..count).map(|_| choices.uniform(0..=50_000)).collect::<Vec<i64>>());
    lists.sort_by_key(|list| list.iter().sum::<i64>());
    let [damages, heals] = lists;
    Game { full: 100_000, damages, heals }.to_input()
}

struct Game {
    full: i64,
    damages: Vec<i64>,
    heals: Vec<i64>,
}

impl Game {
    fn parse(input: &str) -> Self {
        let numbers: Vec<i64> = numbers(input);
        let (damages, heals) = numbers[3..].split_at(numbers[0] as usize);
        Self { full: numbers[2], damages: damages.into(), heals: heals[..numbers[1] as usize].into() }
    }

    fn to_input(&self) -> String {
        let values: String = self.damages.iter().chain(&self.heals).map(|value| line([value])).collect();
        line([self.damages.len() as i64, self.heals.len() as i64, self.full]) + &values
    }

    fn steps(&self) -> Vec<i64> {
        (-(self.damages.len() as i64)..=self.heals.len() as i64).filter(|&step| step != 0).collect()
    }

    /// The health after a step, or `None` if there is no such step.
    fn after(&self, health: i64, step: i64) -> Option<i64> {
        let index = (step.unsigned_abs() as usize).checked_sub(1)?;
        Some(if step < 0 { health - self.damages.get(index)? } else { self.full.min(health + self.heals.get(index)?) })
    }

    fn replay(&self, order: &[i64]) -> Result<(), String> {
        let (mut health, mut used) = (self.full, HashSet::new());
        for (number, &step) in (1..).zip(order) {
            health = self.after(health, step).ok_or_else(|| format!("step {number}: there is no {step}"))?;
            if !used.insert(step) {
                return Err(format!("step {number}: {step} is used twice"));
            } else if health <= 0 {
                return Err(format!("step {number}: {step} leaves {health} health"));
            }
        }
        self.steps()
            .iter()
            .find(|step| !used.contains(step))
            .map_or(Ok(()), |step| Err(format!("{step} is never used")))
    }

    /// Tries every order of a small game. In a large one, it heals only when the next fight would kill.
    fn solve(&self) -> Option<Vec<i64>> {
        if self.damages.len() + self.heals.len() <= 10 {
            return self.search(self.full, self.steps(), &mut HashSet::new());
        }
        let (mut health, mut order, mut items) = (self.full, Vec::new(), 1..=self.heals.len() as i64);
        for enemy in (1..=self.damages.len() as i64).map(|enemy| -enemy) {
            while self.after(health, enemy)? <= 0 {
                let item = items.next()?;
                health = self.after(health, item)?;
                order.push(item);
            }
            health = self.after(health, enemy)?;
            order.push(enemy);
        }
        Some(order.into_iter().chain(items).collect())
    }

    fn search(&self, health: i64, left: Vec<i64>, tried: &mut HashSet<(i64, Vec<i64>)>) -> Option<Vec<i64>> {
        if health <= 0 || !tried.insert((health, left.clone())) {
            return None;
        } else if left.is_empty() {
            return Some(left);
        }
        left.iter().find_map(|&step| {
            let others = left.iter().copied().filter(|&other| other != step).collect();
            Some([vec![step], self.search(self.after(health, step)?, others, tried)?].concat())
        })
    }
}
