//! Who touches whom, and how fast they are closing.

/// A node that touches a wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallContact {
    pub(crate) node: u32,
    /// An index into the lane's wall constraints.
    pub(crate) constraint: u32,
    pub(crate) positive: bool,
    pub(crate) wall_velocity: f64,
}

impl WallContact {
    #[inline]
    pub(crate) fn closing(&self, velocity: &[f64]) -> f64 {
        let (own, wall) = (velocity[self.node as usize], self.wall_velocity);
        if self.positive { own - wall } else { wall - own }
    }
}

#[inline]
pub(crate) fn closing([a, b]: [u32; 2], velocity: &[f64]) -> f64 {
    velocity[a as usize] - velocity[b as usize]
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(crate) closing: f64,
    pub(crate) impulse: f64,
}

/// What touches along one axis. A contact's index runs through the pairs and then the walls.
#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// Two nodes, the one on the negative side first.
    pub(crate) pairs: Vec<[u32; 2]>,
    pub(crate) walls: Vec<WallContact>,
    /// By contact; empty unless friction or events need them.
    pub(crate) tallies: Vec<Tally>,
}

impl Contacts {
    pub(crate) fn clear(&mut self) {
        self.pairs.clear();
        self.walls.clear();
        self.tallies.clear();
    }

    #[inline]
    pub(crate) fn wall(&self, contact: usize) -> Option<&WallContact> {
        self.walls.get(contact.checked_sub(self.pairs.len())?)
    }

    #[inline]
    pub(crate) fn closing(&self, contact: usize, velocity: &[f64]) -> f64 {
        self.wall(contact)
            .map_or_else(|| closing(self.pairs[contact], velocity), |wall| wall.closing(velocity))
    }

    /// How fast each contact is closing.
    fn closings(&self, velocity: &[f64]) -> impl Iterator<Item = f64> {
        let pairs = self.pairs.iter().map(|&pair| closing(pair, velocity));
        pairs.chain(self.walls.iter().map(|wall| wall.closing(velocity)))
    }

    /// Walls go first, as in a pile at rest only they close.
    pub(crate) fn any_closes(&self, velocity: &[f64]) -> bool {
        self.walls.iter().any(|wall| wall.closing(velocity) > 0.0)
            || self.pairs.iter().any(|&pair| closing(pair, velocity) > 0.0)
    }

    pub(crate) fn open_tallies(&mut self, velocity: &[f64]) {
        let mut tallies = std::mem::take(&mut self.tallies);
        tallies.extend(self.closings(velocity).map(|closing| Tally { closing, impulse: 0.0 }));
        self.tallies = tallies;
    }

    /// Copies the contacts into `rest`, but for those in `sorted`, which is rising.
    pub(crate) fn without<'a>(&self, sorted: &[usize], rest: &'a mut Self) -> &'a Self {
        let (pairs, walls) = sorted.split_at(sorted.partition_point(|&contact| contact < self.pairs.len()));
        rest.clear();
        copy_but(&self.pairs, pairs.iter().copied(), &mut rest.pairs);
        copy_but(&self.walls, walls.iter().map(|contact| contact - self.pairs.len()), &mut rest.walls);
        rest
    }
}

fn copy_but<T: Copy>(items: &[T], skipped: impl Iterator<Item = usize>, copy: &mut Vec<T>) {
    let mut start = 0;
    for end in skipped.chain([items.len()]) {
        copy.extend_from_slice(&items[start..end]);
        start = end + 1;
    }
}
