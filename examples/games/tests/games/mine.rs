use jostle::{BodyRef, DVec2, Filter, World};
use jostle_games::mine::{Bag, Block, Input, Mine, REACH, SIZE, TILE};

const IDLE: Input = Input { run: 0.0, jump: false, dig: None, build: None };
/// The block on which the miner starts.
const HOME: [i32; 2] = [512, 24];

fn start() -> Mine {
    let mut game = Mine::new(World::builder().threads(1)).unwrap();
    hold(&mut game, IDLE, 1);
    game
}

/// The cell that is so many columns and rows from [`HOME`].
fn cell(x: i32, y: i32) -> [i32; 2] {
    [HOME[0] + x, HOME[1] + y]
}

fn middle([x, y]: [i32; 2]) -> DVec2 {
    (DVec2::new(x.into(), y.into()) + 0.5) * TILE
}

fn hold(game: &mut Mine, input: Input, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(input).unwrap());
}

#[track_caller]
fn dig(game: &mut Mine, at: [i32; 2]) {
    assert!(game.block(at).is_some(), "{at:?} is empty");
    for _ in 0..100 {
        game.tick(Input { dig: Some(middle(at)), ..IDLE }).unwrap();
        if game.block(at).is_none() {
            return;
        }
    }
    panic!("could not dig {at:?} from {}", game.miner().center());
}

fn build(game: &mut Mine, at: [i32; 2]) -> bool {
    let before = game.block(at);
    hold(game, Input { build: Some(middle(at)), ..IDLE }, 1);
    game.block(at) != before
}

/// Hops over the hills, to within a step of a column's middle.
#[track_caller]
fn travel_to(game: &mut Mine, column: i32) {
    for _ in 0..6000 {
        let way = middle([column, 0]).x - game.miner().center().x;
        if way.abs() < 2.0 {
            return hold(game, IDLE, 60);
        }
        game.tick(Input { run: way.signum(), jump: true, ..IDLE }).unwrap();
    }
    panic!("stuck at {} on the way to column {column}", game.miner().center());
}

/// A game in which the miner stands in a shaft two blocks deep, and carries those.
fn with_rubble() -> Mine {
    let mut game = start();
    for y in 0..2 {
        dig(&mut game, cell(0, y));
        hold(&mut game, IDLE, 30);
    }
    game
}

fn only_item(game: &Mine) -> BodyRef<'_> {
    assert_eq!(game.items().count(), 1);
    game.items().next().unwrap()
}

#[test]
fn the_miner_falls_into_a_shaft_and_picks_up_what_was_dug() {
    let game = with_rubble();
    assert_eq!(game.miner().max().y, f64::from(HOME[1] + 2) * TILE);
    assert_eq!((game.bag(), game.items().count()), (Bag { gold: 0, rubble: 2 }, 0));
}

#[test]
fn a_block_breaks_only_under_blows_on_end_and_within_reach() {
    let mut game = start();
    let blocks = game.ground().len();
    for _ in 0..5 {
        hold(&mut game, Input { dig: Some(middle(HOME)), ..IDLE }, 5);
        hold(&mut game, IDLE, 1);
    }
    let far = game.miner().center().with_y(game.miner().max().y) + DVec2::new(REACH + TILE, 1.0);
    hold(&mut game, Input { dig: Some(far), ..IDLE }, 60);
    assert_eq!(game.ground().len(), blocks);
}

#[test]
fn an_item_that_sleeps_falls_again_when_its_floor_is_dug() {
    let mut game = with_rubble();
    dig(&mut game, cell(1, 0));
    hold(&mut game, IDLE, 200);
    let item = only_item(&game).id();
    assert_eq!(only_item(&game).max().y, f64::from(HOME[1] + 1) * TILE);
    assert_eq!(game.world().awake(), 0);

    dig(&mut game, cell(1, 1));
    hold(&mut game, IDLE, 200);
    // It lies on the item of its floor.
    let item = game.world().body(item).unwrap();
    assert_eq!(item.max().y, f64::from(HOME[1] + 2) * TILE - item.size().y);
    hold(&mut game, Input { run: 1.0, ..IDLE }, 20);
    assert_eq!((game.bag().rubble, game.items().count()), (4, 0));
}

#[test]
fn a_brick_takes_rubble_a_free_cell_and_a_neighbour() {
    assert!(!build(&mut start(), cell(1, -1)), "with an empty bag");
    let mut game = with_rubble();
    for (at, why) in
        [((0, 1), "in the miner"), ((1, 1), "in a block"), ((0, -2), "in the air"), ((6, -1), "too far")]
    {
        assert!(!build(&mut game, cell(at.0, at.1)), "{why}");
    }
    assert!(build(&mut game, cell(1, -1)) && build(&mut game, cell(1, -2)));
    assert_eq!((game.block(cell(1, -2)), game.bag().rubble), (Some(Block::Brick), 0));
}

#[test]
fn the_miner_climbs_out_on_bricks_laid_under_its_feet() {
    let mut game = with_rubble();
    for y in [1, 0] {
        hold(&mut game, Input { jump: true, build: Some(middle(cell(0, y))), ..IDLE }, 15);
        hold(&mut game, IDLE, 40);
    }
    assert!(game.miner().is_grounded());
    assert_eq!((game.miner().max().y, game.block(HOME)), (f64::from(HOME[1]) * TILE, Some(Block::Brick)));
}

#[test]
fn a_shaft_ends_on_bedrock_and_all_that_was_dug_is_in_the_bag() {
    let mut game = start();
    let column = Vec::from_iter((0..95).filter_map(|y| game.block([HOME[0], y])));
    let gold = column.iter().filter(|&&block| block == Block::Gold).count() as u32;
    assert!(gold > 0);
    hold(&mut game, Input { dig: Some(middle(cell(0, 1000))), ..IDLE }, 2500);
    assert_eq!(game.miner().max().y, SIZE.y - TILE);
    assert_eq!(game.bag(), Bag { gold, rubble: column.len() as u32 - gold });
}

#[test]
fn a_chunk_that_is_put_away_comes_back_with_its_holes_its_bricks_and_its_items() {
    let mut game = with_rubble();
    assert!(build(&mut game, cell(-1, -1)));
    dig(&mut game, cell(-1, 0));
    hold(&mut game, IDLE, 200);
    let around_home = |game: &Mine| Vec::from_iter(game.ground().read(cell(-8, -8), [16, 16]));
    let (cells, place) = (around_home(&game), only_item(&game).min());

    travel_to(&mut game, HOME[0] + 150);
    assert!(around_home(&game).iter().all(Option::is_none));
    hold(&mut game, IDLE, 300);
    assert!(only_item(&game).is_suspended());
    assert_eq!(only_item(&game).min(), place);

    travel_to(&mut game, HOME[0] + 4);
    assert!(!only_item(&game).is_suspended() && only_item(&game).is_grounded());
    assert_eq!((around_home(&game), only_item(&game).min()), (cells, place));
}

#[test]
fn the_hills_end_in_a_wall_and_only_a_few_chunks_are_ever_loaded() {
    let mut game = start();
    travel_to(&mut game, 2);
    hold(&mut game, Input { run: -1.0, jump: true, ..IDLE }, 60);
    assert_eq!(game.miner().min().x, TILE);
    assert!(game.ground().bounds().unwrap().size().to_dvec2().x <= 3.0 * 32.0 * TILE);
}

#[test]
fn random_play_loses_no_block_buries_nothing_and_is_the_same_without_sleep() {
    let [hash, sleepless] = [true, false].map(|sleep| {
        let mut game = Mine::new(World::builder().threads(1).sleep(sleep)).unwrap();
        let (blocks, mut rng) = (game.ground().len(), fastrand::Rng::with_seed(3));
        for _ in 0..200 {
            let center = game.miner().center();
            let mut aim = || Some(center + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * REACH);
            let (dig, build) = (aim(), aim());
            // It stays in the chunk in which it starts, so that no other is loaded.
            let run =
                (middle(cell(12, 0)).x - center.x + (rng.f64() - 0.5) * 8.0 * TILE).signum() * rng.f64();
            hold(
                &mut game,
                Input { run, jump: rng.bool(), dig, build: build.filter(|_| rng.u8(..4) == 0) },
                25,
            );
            for body in game.world().bodies() {
                let inside = game.world().overlap(body.min(), body.size(), Filter::default()).unwrap();
                assert!(inside.iter().all(|other| other.cell().is_none()), "{body:?} is in the ground");
            }
        }
        let Bag { gold, rubble } = game.bag();
        assert!(game.ground().len() + 10 < blocks);
        assert_eq!(game.ground().len() + game.items().count() + (gold + rubble) as usize, blocks);
        game.world().hash()
    });
    assert_eq!(hash, sleepless);
}
