//! What a room's lobby says, whether it is drawn or read out.

use wwm_game_sim::{Leader, Lobby, MAX_PLAYERS, Member, Role, Session, clean_name, seconds};

use super::{Room, Screen};
use crate::RoomKind;
use crate::words::stopwatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Hint,
    Countdown,
    Trouble,
}

impl Screen {
    pub(crate) fn room_heading(&self, room: &Room, session: &Session) -> String {
        match session.lobby().map_or(0, |lobby| lobby.room) {
            _ if room.kind == RoomKind::Own => self.words.get("choose-page"),
            0 => self.words.get("lobby"),
            further => self.words.with("further-lobby", [("number", further.saturating_add(1).into())]),
        }
    }

    pub(crate) fn room_status(&self, room: &Room, session: &Session) -> (String, Tone) {
        let words = &self.words;
        if let Some(warning) = room.warning(words) {
            return (warning, Tone::Trouble);
        }
        let key = match session.lobby() {
            None => "connecting",
            Some(&Lobby { seconds_to_start: Some(left), .. }) => {
                return (words.with("starts-in", [("seconds", left.into())]), Tone::Countdown);
            }
            Some(lobby) if lobby.is_capturing => "capturing",
            Some(lobby) if !lobby.capture_failure.is_empty() => {
                let reason = lobby.capture_failure.as_str().into();
                return (words.with("capture-failed", [("reason", reason)]), Tone::Trouble);
            }
            _ if room.stage(session).is_none() => "fetching",
            _ if room.kind == RoomKind::Own => "own-room-hint",
            Some(lobby) if is_race_full(lobby) => "race-full",
            _ if session.state().is_some_and(|state| state.end.is_none()) => "race-under-way",
            Some(lobby) if lobby.room > 0 => "further-room-hint",
            _ => "room-hint",
        };
        (words.get(key), Tone::Hint)
    }

    /// What a member is doing, in a word.
    pub(crate) fn member_status(&self, member: &Member) -> String {
        self.words.get(match member.stance() {
            _ if !member.connected => "stance-away",
            _ if member.is_racing => "stance-racing",
            Role::Ready => "ready",
            Role::Watching => "stance-watching",
            _ => "stance-waiting",
        })
    }

    /// A leader's place with their name, and their time.
    pub(crate) fn leader_line(&self, index: usize, leader: &Leader) -> (String, String) {
        let name = if leader.name.is_empty() { self.words.get("nameless") } else { clean_name(&leader.name) };
        (format!("{}. {name}", index + 1), stopwatch(seconds(leader.ticks)))
    }

    pub(super) fn room_lines(&self, room: &Room, session: &Session) -> Vec<String> {
        let mut lines = vec![self.room_status(room, session).0];
        let Some(lobby) = session.lobby() else { return lines };
        if room.kind == RoomKind::Shared {
            let member = |(index, member): (usize, &Member)| {
                format!("{} ({})", self.words.name(&member.name, index), self.member_status(member))
            };
            lines.push(lobby.members.iter().enumerate().map(member).collect::<Vec<_>>().join(", "));
        }
        lines.push(lobby.title.clone());
        let leaders = lobby.leaders.iter().enumerate().map(|(index, leader)| self.leader_line(index, leader));
        lines.extend(leaders.map(|(name, time)| format!("{name} · {time}")));
        lines
    }
}

/// Whether others have taken every place in the next race.
fn is_race_full(lobby: &Lobby) -> bool {
    let others = (0..).zip(&lobby.members).filter(|(index, _)| *index != lobby.you);
    others.filter(|(_, member)| member.connected && member.stance() == Role::Ready).count() >= MAX_PLAYERS
}
