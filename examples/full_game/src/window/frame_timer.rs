//! When the window draws next.

use std::time::{Duration, Instant};

#[derive(Debug)]
pub(super) struct FrameTimer {
    /// When the next frame is wanted, if one is.
    pub due: Option<Instant>,
    /// No frame comes sooner, because some displays never make anyone wait.
    earliest: Instant,
}

impl FrameTimer {
    pub(super) fn new(now: Instant) -> Self {
        Self { due: Some(now), earliest: now }
    }

    /// The picture may have changed, so the next frame comes as soon as it can, whatever was planned.
    pub(super) fn invalidate(&mut self) {
        self.due = Some(self.earliest);
    }

    /// A frame that `began` then has been drawn, and wants the next after `wanted`, if at all.
    pub(super) fn plan(&mut self, began: Instant, shortest: Duration, wanted: Option<Duration>) {
        self.earliest = began + shortest;
        self.due = wanted.and_then(|wanted| began.checked_add(wanted.max(shortest)));
    }
}

#[cfg(test)]
mod tests {
    use wwm_game_screen::{Action, Device, Event, Screen, Settings};

    use super::*;

    #[test]
    fn a_press_on_a_phone_is_drawn_at_once_in_a_menu_that_sleeps_for_seconds() {
        for rate in [30, 60, 144] {
            let start = Instant::now();
            let frame = Duration::from_secs(1) / rate;
            let mut screen = Screen::new(Settings::default(), "en");
            screen.handle(Event::Action(Device::Keyboard, Action::Confirm));
            for index in 0..rate {
                screen.update(frame * index);
            }
            let mut timer = FrameTimer::new(start);
            timer.plan(start, frame, screen.next_frame());
            assert_eq!(timer.due, Some(start + Duration::from_secs(5)));

            screen.handle(Event::Action(Device::Phone(0), Action::Confirm));
            timer.invalidate();
            assert!(screen.is_animating() && timer.due == Some(start + frame));
        }
    }
}
