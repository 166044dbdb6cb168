//! Further rooms behind one link, for more guests than a room holds and more racers than a race has places.

use wwm_netproto::ClientId;

use super::{MAX_MEMBERS, RoomServer, RoomSlot, Route};

const FULL: &str = "the server is full: it cannot open another room";

impl RoomServer {
    /// Where a connection goes that asked for the room `name`, and whose first message is `hello`.
    pub(super) fn place(&mut self, name: &str, hello: &[u8]) -> Route {
        let known = self.find_room(name, |slot| slot.server.session_for(hello).is_some());
        let route = known
            .clone()
            .or_else(|| self.find_room(name, RoomSlot::has_place))
            .or_else(|| self.add_room(name));
        let Some(route) = route else { return Route::Refusal(FULL) };
        if known.is_none() {
            self.slot(&route).make_place();
        }
        route
    }

    /// Moves whoever is ready for a race that is full to a room where they can race.
    pub(super) fn move_surplus_racers(&mut self) {
        let surplus =
            self.slots.iter_mut().filter(|(_, slot)| slot.is_current()).filter_map(|(route, slot)| {
                let (client, name) = slot.room.as_mut()?.poll_surplus_racer()?;
                Some((route.clone(), client, name))
            });
        for (from, client, name) in surplus.collect::<Vec<_>>() {
            self.move_racer(&from, client, name);
        }
    }

    fn move_racer(&mut self, from: &Route, client: ClientId, racer_name: String) -> Option<()> {
        let Route::Room(name, _) = from else { return None };
        let takes_racer =
            |slot: &RoomSlot| slot.has_place() && slot.room.as_ref().is_some_and(|room| room.takes_racer());
        let to = self.find_room(name, takes_racer).or_else(|| self.add_room(name)).filter(|to| to != from)?;
        // Taken out for a moment, so that both rooms can be changed.
        let mut source = self.slots.remove(from)?;
        let target = self.slot(&to);
        target.make_place();
        if let Some((moved, connection)) =
            source.server.transfer(client, &mut target.server, racer_name.into())
        {
            source.connections -= 1;
            target.connections += 1;
            if let (Some(room), Some(origin)) = (&mut target.room, &source.room) {
                room.welcome_racer(moved, origin, &mut target.server);
            }
            self.routes.insert(connection, to);
        }
        self.slots.insert(from.clone(), source);
        Some(())
    }

    /// The first of the rooms behind `name` that suits.
    fn find_room(&self, name: &str, suits: impl Fn(&RoomSlot) -> bool) -> Option<Route> {
        let mut rooms = self.slots.range(Route::Room(name.into(), 0)..=Route::Room(name.into(), u32::MAX));
        rooms.find(|(_, slot)| suits(slot)).map(|(route, _)| route.clone())
    }

    /// Opens one more room behind `name`. At the limit it takes the place of one that everybody has left.
    fn add_room(&mut self, name: &str) -> Option<Route> {
        if self.rooms().count() >= self.options.max_rooms {
            let is_deserted = |slot: &RoomSlot| {
                slot.connections == 0 && slot.room.as_ref().is_some_and(|room| !room.is_racing())
            };
            let deserted = self.slots.iter().find(|(_, slot)| is_deserted(slot))?.0.clone();
            self.slots.remove(&deserted);
            self.forget_closed_rooms();
        }
        let route = (0..)
            .map(|number| Route::Room(name.into(), number))
            .find(|route| !self.slots.contains_key(route))?;
        self.slot(&route);
        Some(route)
    }
}

impl RoomSlot {
    fn has_place(&self) -> bool {
        self.server.clients().count() < MAX_MEMBERS || self.absentee().is_some()
    }

    fn make_place(&mut self) {
        if self.server.clients().count() >= MAX_MEMBERS
            && let Some(absentee) = self.absentee()
        {
            self.server.dismiss(absentee, "your place has gone to another guest");
        }
    }

    /// A member without a connection, who has no ball in a race to come back to.
    fn absentee(&self) -> Option<ClientId> {
        let room = self.room.as_ref()?;
        self.server.clients().find(|&client| !self.server.is_connected(client) && !room.is_racer(client))
    }
}
