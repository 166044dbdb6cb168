/// Which bodies meet, as two sets of up to 32 groups, one bit each.
///
/// Two bodies meet if each is a member of a group that the other's filter has.
///
/// ```
/// # use wwm_physics::Groups;
/// const PLAYERS: u32 = 1 << 1;
/// let player = Groups::new(PLAYERS, !PLAYERS);
/// assert!(player.meets(Groups::ALL) && !player.meets(player));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Groups {
    /// The groups that the body belongs to.
    pub member_of: u32,
    /// The groups that the body meets.
    pub filter: u32,
}

impl Groups {
    /// In every group, and meets every group. Each body begins so.
    pub const ALL: Self = Self::new(u32::MAX, u32::MAX);
    /// Meets nothing, which switches a body off without removing it.
    pub const NONE: Self = Self::new(0, 0);

    /// Pairs memberships with a filter.
    pub const fn new(member_of: u32, filter: u32) -> Self {
        Self { member_of, filter }
    }

    /// Whether a body with these groups meets a body with `other`.
    pub const fn meets(self, other: Self) -> bool {
        self.member_of & other.filter != 0 && other.member_of & self.filter != 0
    }

    pub(crate) fn to_rapier(self) -> rapier3d::prelude::InteractionGroups {
        use rapier3d::prelude::{Group, InteractionGroups};
        InteractionGroups::all()
            .with_memberships(Group::from_bits_retain(self.member_of))
            .with_filter(Group::from_bits_retain(self.filter))
    }
}

impl Default for Groups {
    fn default() -> Self {
        Self::ALL
    }
}
