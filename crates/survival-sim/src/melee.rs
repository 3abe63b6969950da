//! Melee attacks and deaths. Zombies attack automatically, whatever their trees do.

use crate::Arena;
use crate::body::Crowd;
use crate::human::Human;
use crate::space::{within_angle, within_range};
use crate::zombie::Mind;

pub(crate) fn strike(
    arena: &Arena,
    crowd: &mut Crowd,
    minds: &mut [Mind],
    humans: &mut [Human],
    step: u32,
) {
    let (rules, attack_range) = (&arena.tuning.zombie, arena.tuning.attack_range);
    let range = attack_range.max(rules.melee_range);
    for (index, human) in humans.iter_mut().enumerate() {
        let body = crowd.humans()[index];
        if !body.alive {
            continue;
        }
        let (at, mut attackers, mut blows) = (body.place.at, 0, 0);
        crowd.zombies_near(at, range, &mut human.bookmark, |zombie, offset| {
            let mind = &mut minds[zombie];
            attackers += u32::from(mind.enemy == Some(index) && within_range(offset, attack_range));
            if human.health > 0.0
                && within_range(offset, rules.melee_range)
                && step >= mind.next_blow
                && within_angle(mind.facing, -offset, rules.melee_cos)
                && arena.sight.is_clear(at, at + offset)
            {
                mind.next_blow = step + rules.melee_steps;
                human.health -= arena.rules.zombie.melee_damage;
                mind.tally.strike(human.health <= 0.0);
                blows += 1;
            }
        });
        human.life.count(attackers, blows, human.health <= 0.0);
        if human.health <= 0.0 {
            crowd.bodies[crowd.zombies + index].alive = false;
            human.next_turn = step + arena.tuning.human.respawn_steps;
        }
    }
}
