//! Health starts at M and never rises above it. Find an order in which to fight every enemy and use every
//! healing item without dying. No damage and no heal is above M/2.
//!
//! **Idea.** Fight while health is above M/2, and otherwise heal. When one kind runs out, use up the other.
//!
//! **Why it is right.** No order ends with more than M + Σ heals − Σ damages, so if that is not positive the
//! game is lost. If it is, this order wins. A fight from above M/2 cannot kill, and a heal from M/2 or below
//! wastes nothing. So if the items run out first, health falls steadily to exactly that sum; and if the enemies
//! run out first, no danger is left.
//!
//! **Cost.** O(X + Y) time, and 4 bytes a value.
//!
//! **Overflow.** A sum reaches 5,000,000 × 10⁹ / 2, which needs 64 bits.

use shared_io::prelude::*;

fn main() -> std::process::ExitCode {
    shared_io::run(solve)
}

fn solve(input: &mut Input, output: &mut Output) -> Result<()> {
    match read_game(input)?.winning_order() {
        Some(steps) => output.lines(steps.map(Step::label)),
        None => output.line(0),
    }
    Ok(())
}

fn read_game(input: &mut Input) -> Result<Game> {
    let enemy_count = input.read_in("X", 0..=5_000_000)?;
    let item_count = input.read_in("Y", 0..=5_000_000)?;
    let full_health = input.read_in("M", 1..=1_000_000_000)?;
    let damages = input.read_vec_in("damage", enemy_count, 0..=full_health / 2)?;
    let heals = input.read_vec_in("heal", item_count, 0..=full_health / 2)?;
    Ok(Game { full_health, damages, heals })
}

struct Game {
    full_health: u32,
    damages: Vec<u32>,
    heals: Vec<u32>,
}

/// An enemy or an item, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Fight(usize),
    Heal(usize),
}

impl Step {
    fn label(self) -> i64 {
        match self {
            Self::Fight(enemy) => -(enemy as i64),
            Self::Heal(item) => item as i64,
        }
    }
}

impl Game {
    /// `None` if the game is lost.
    fn winning_order(&self) -> Option<impl Iterator<Item = Step> + '_> {
        let total = |values: &[u32]| values.iter().map(|&value| i64::from(value)).sum::<i64>();
        let mut health = i64::from(self.full_health);
        let half = health / 2;
        if health + total(&self.heals) <= total(&self.damages) {
            return None;
        }
        let (mut fought, mut healed) = (0, 0);
        Some(std::iter::from_fn(move || {
            let fights = match (self.damages.get(fought), self.heals.get(healed)) {
                (None, None) => return None,
                (Some(_), None) => true,
                (None, Some(_)) => false,
                (Some(&damage), Some(&heal)) => {
                    // The processor cannot guess which it will be, so both are worked out and one is picked.
                    let fights = health > half;
                    health += [i64::from(heal), -i64::from(damage)][usize::from(fights)];
                    fights
                }
            };
            fought += usize::from(fights);
            healed += usize::from(!fights);
            Some([Step::Heal(healed), Step::Fight(fought)][usize::from(fights)])
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_the_limit(enemies: usize, items: usize) -> Game {
        Game { full_health: 100_000, damages: vec![50_000; enemies], heals: vec![50_000; items] }
    }

    #[test]
    fn damage_past_32_bits_loses() {
        assert!(at_the_limit(42_952, 0).winning_order().is_none());
    }

    #[test]
    fn healing_past_32_bits_wins() {
        let game = at_the_limit(0, 42_948);
        assert!(game.winning_order().unwrap().eq((1..=42_948).map(Step::Heal)));
    }
}
