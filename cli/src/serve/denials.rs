//! The log of what peers were denied.

use std::time::Duration;

use tickwire::{Action, Denial, EntityId, PeerId, Time};

use crate::output::counted;

/// No peer can fill a disk through the log: it takes this many lines in each period.
const LINES: u32 = 10;
const PERIOD: Duration = Duration::from_secs(10);

/// One request that was denied.
#[derive(Clone, Copy)]
pub(super) struct Denied {
    pub peer: PeerId,
    pub entity: Option<EntityId>,
    pub action: Action,
    pub denial: Denial,
}

#[derive(Default)]
pub(super) struct DenialLog {
    period_end: Time,
    lines_left: u32,
    /// Denials since the last line.
    unlogged: u64,
}

impl DenialLog {
    /// The line to log, unless there have been too many.
    pub fn line(&mut self, now: Time, Denied { peer, entity, action, denial }: Denied) -> Option<String> {
        if now >= self.period_end {
            (self.period_end, self.lines_left) = (now + PERIOD, LINES);
        }
        if self.lines_left == 0 {
            self.unlogged += 1;
            return None;
        }
        self.lines_left -= 1;
        let entity = entity.map(|entity| format!(" on entity {entity}")).unwrap_or_default();
        let line = format!("denied peer {peer} a {}{entity} ({}): {denial}", action.name(), denial.name());
        Some(match std::mem::take(&mut self.unlogged) {
            0 => line,
            unlogged => format!("{line} Not logged before this: {}.", counted(unlogged, "denial")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_ten_lines_a_period_and_the_next_line_says_what_was_left_out() {
        let denied = Denied { peer: PeerId::from_bits(1), entity: None, action: Action::Spawn, denial: Denial::Taken };
        let mut log = DenialLog::default();
        let lines: Vec<_> = (0..2_000)
            .filter_map(|step| log.line(Time::default() + Duration::from_millis(10) * step, denied))
            .collect();
        assert_eq!(lines.len(), 20);
        assert!(lines[10].ends_with("Not logged before this: 990 denials."), "{}", lines[10]);
        assert_eq!(lines[11], lines[0]);
    }
}
