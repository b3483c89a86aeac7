use jostle::EventKind;
use jostle_net::protocol::{Close, Replica};
use jostle_net::{Rules, RulesError, Stage};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Served, eventually};

const COMMANDS: &str = "POST /v1/rooms/land/commands";

/// 4,000 by 750 cells, whose top is at 0.
fn ground() -> Value {
    json!({"name": "ground", "cell": [1, 1], "kinds": [{"user": 7}],
        "fills": [{"at": [-2000, -750], "count": [4000, 750], "kind": 0}]})
}

async fn make_land(server: &Served, settings: Value) -> Value {
    let scene = json!({"format": 1, "gravity": [0, -30], "grids": [ground()]});
    server.ok("POST /v1/rooms", json!({"name": "land", "scene": scene, "settings": settings})).await
}

async fn land() -> Served {
    let server = Served::new(|_| ()).await;
    make_land(&server, json!({"spawns": [[0.5, 0.5]]})).await;
    server
}

fn set(at: [i32; 2], count: [u32; 2], kind: Option<u16>) -> Value {
    json!({"do": "set_cells", "grid": "ground", "at": at, "count": count, "kind": kind})
}

async fn apply(server: &Served, commands: Value) -> Value {
    server.ok(COMMANDS, json!({"commands": commands})).await["answers"].take()
}

async fn refuses(server: &Served, commands: Value, index: usize, naming: &str) {
    let (status, answer) = server.call(COMMANDS, json!({"commands": commands})).await;
    assert!(status == 422 && answer["index"] == index, "{status} {answer}");
    assert!(answer["error"].as_str().unwrap().contains(naming), "{answer}");
}

fn kind(replica: &Replica, at: [i32; 2]) -> Option<u16> {
    replica.grids().first()?.get(at)
}

/// Whether a box covers the middle of a cell.
fn is_covered(client: &Client) -> impl Fn(&Replica, [i32; 2]) -> bool + use<> {
    let quantum = client.welcome["quantum"].as_f64().unwrap();
    move |replica, at| {
        let middle = at.map(|at| ((f64::from(at) + 0.5) / quantum) as i64);
        replica.bodies().iter().filter(|seen| seen.user == 7).any(|seen| {
            (0..2).all(|axis| (0..seen.size[axis] as i64).contains(&(middle[axis] - seen.min[axis])))
        })
    }
}

#[tokio::test]
async fn a_player_gets_the_cells_in_view_and_their_edits_also_after_resuming() {
    let server = land().await;
    let mut ada = server.enter("land/play", json!({"type": "join", "grids": true})).await;
    ada.until(|_, _| true).await;
    assert_eq!([[5, -1], [5, 0], [500, -1]].map(|at| kind(&ada.replica, at)), [Some(0), None, None]);
    assert_eq!(ada.replica.bodies().len(), 1);

    apply(&server, json!([set([5, -1], [1, 1], None), set([900, -1], [1, 1], None)])).await;
    assert_eq!(ada.until(|_, replica| kind(replica, [5, -1]).is_none()).await.chunks, 1);

    let resume = json!({"type": "join", "grids": true, "resume": ada.welcome["player"]["resume"]});
    let mut back = server.enter("land/play", resume).await;
    apply(&server, json!([{"do": "teleport", "body": ada.body().get(), "min": [895, 0]}])).await;
    back.until(|_, replica| kind(replica, [899, -1]).is_some()).await;
    assert_eq!([[900, -1], [4, -1]].map(|at| kind(&back.replica, at)), [None, None]);

    back.say(set([0, 0], [1, 1], Some(0))).await;
    back.expect_close(Close::Malformed, "`type`").await;
}

#[tokio::test]
async fn a_spectator_of_a_paused_room_follows_views_and_replaced_grids() {
    let server = land().await;
    server.ok("POST /v1/rooms/land/pause", json!({})).await;
    let mut eve = server.enter("land/play", json!({"type": "watch", "grids": true})).await;
    eve.until(|_, replica| kind(replica, [-2000, -750]).and(kind(replica, [1999, -1])).is_some()).await;
    eve.say(json!({"type": "view", "min": [1, -9], "size": [5, 5]})).await;
    eve.until(|_, replica| kind(replica, [1999, -1]).is_none()).await;
    assert_eq!(eve.replica.grids()[0].cells().count(), 32 * 32);

    let remove = json!({"do": "remove_grid", "grid": "ground"});
    let other =
        json!({"name": "ground", "cell": [2, 2], "kinds": [{}], "fills": [{"at": [1, -3], "kind": 0}]});
    apply(&server, json!([remove, {"do": "add_grid", "grid": other}])).await;
    eve.until(|_, replica| replica.grids()[0].cell_size.x == 2.0).await;
    assert!(eve.replica.grids()[0].cells().eq([([1, -3], 0)]));
    let water = json!({"do": "add_cell_kind", "grid": "ground", "kind": {"sensor": true}});
    apply(&server, json!([water, set([1, -3], [1, 1], Some(1))])).await;
    eve.until(|_, replica| kind(replica, [1, -3]) == Some(1)).await;
    assert!(eve.replica.grids()[0].kinds[1].look.is_sensor());
    apply(&server, json!([remove])).await;
    eve.until(|_, replica| replica.grids().is_empty()).await;
}

#[tokio::test]
async fn a_paused_room_sends_the_cells_that_did_not_fit_one_update() {
    let server = land().await;
    server.ok("POST /v1/rooms/land/pause", json!({})).await;
    apply(&server, (0..250).map(|x| set([2 * x, -750], [1, 750], None)).collect()).await;
    let mut eve = server.enter("land/play", json!({"type": "watch", "grids": true})).await;
    assert!(eve.until(|_, _| true).await.has_more_cells);
    eve.until(|update, _| !update.has_more_cells).await;
    assert_eq!(eve.replica.grids()[0].cells().count(), 3750 * 750);
}

#[tokio::test]
async fn a_client_that_does_not_ask_for_grids_sees_boxes() {
    let server = land().await;
    let mut ada = server.enter("land/play", json!({"type": "join"})).await;
    let covers = is_covered(&ada);
    ada.until(|_, replica| covers(replica, [5, -3])).await;
    assert_eq!((ada.replica.bodies().len(), ada.replica.grids().len()), (3, 0));

    apply(&server, json!([set([5, -3], [1, 1], None)])).await;
    assert!(ada.until(|_, replica| !covers(replica, [5, -3])).await.shown < 8);
    assert!([[4, -3], [6, -3], [5, -2], [5, -4]].into_iter().all(|at| covers(&ada.replica, at)));
    apply(&server, json!([{"do": "remove_grid", "grid": "ground"}])).await;
    ada.until(|_, replica| replica.bodies().len() == 1).await;
}

#[tokio::test]
async fn boxes_and_bodies_share_the_limit_on_a_view() {
    let server = Served::new(|config| config.limits.visible = 10).await;
    make_land(&server, json!({})).await;
    let mut eve = server.enter("land/play", json!({"type": "watch"})).await;
    eve.until(|_, replica| replica.bodies().len() == 10).await;
    let post = |x| json!({"do": "spawn", "body": {"kind": "static", "min": [x, -1], "size": [1, 1]}});
    apply(&server, (0..20).map(post).collect()).await;
    eve.until(|_, replica| replica.bodies()[0].user == 0).await;
    assert!(eve.replica.bodies().iter().map(|seen| seen.user).eq([0, 0, 0, 0, 0, 7, 7, 7, 7, 7]));
}

#[tokio::test]
async fn a_room_fits_its_settings_to_its_grid_and_starts_players_on_top() {
    let server = Served::new(|_| ()).await;
    assert_eq!(make_land(&server, json!({})).await["name"], "land");
    let mut ada = server.enter("land/play", json!({"type": "join"})).await;
    assert_eq!(ada.welcome["extent"], json!({"min": [-2000.0, -750.0], "size": [4000.0, 750.0]}));
    let own = ada.own(|_| true).await;
    assert!(own.size.y == 0.75 && (0.0..1.0).contains(&own.min.y), "{own:?}");

    assert_eq!(server.get("rooms/land").await["cells"], 3_000_000);
    assert_eq!(server.get("rooms/main").await.get("cells"), None);
    eventually(async || server.metrics().await.contains("jostle_cells 3000000")).await;
}

#[tokio::test]
async fn grids_survive_a_restart_and_a_loaded_snapshot() {
    let data = TempDir::new().unwrap();
    let serve = || Served::new(|config| config.data = Some(data.path().into()));
    let server = serve().await;
    make_land(&server, json!({})).await;
    let (_, whole) = server.raw("GET /v1/rooms/land/snapshot", &[], b"").await;
    apply(&server, json!([set([5, -1], [1, 1], None)])).await;
    server.stop().await.unwrap();

    let (server, watch) = (serve().await, json!({"type": "watch", "grids": true}));
    let mut eve = server.enter("land/play", watch.clone()).await;
    eve.until(|_, _| true).await;
    assert_eq!([4, 5].map(|x| kind(&eve.replica, [x, -1])), [Some(0), None]);
    assert_eq!(server.status("GET /v1/rooms/land/bodies/ground%5B5,-1%5D", &[]).await, 404);

    assert_eq!(server.raw("PUT /v1/rooms/land/snapshot", &[], &whole).await.0, 200);
    eve.expect_close(Close::Reloaded, "snapshot").await;
    server.enter("land/play", watch).await.until(|_, replica| kind(replica, [5, -1]).is_some()).await;
    let cell = server.get("rooms/land/bodies/0%5B5,-1%5D").await;
    assert_eq!(
        json!([cell["id"], cell["cell"], cell["body"]["min"]]),
        json!(["ground[5,-1]", {"grid": "ground", "at": [5, -1]}, [5, -1]])
    );
}

#[tokio::test]
async fn a_backend_hears_of_cells_by_name_and_suspends_a_region() {
    let server = land().await;
    let mut backend = server.enter("land/backend", json!({"type": "own", "stepping": true})).await;
    let commands = json!([
        {"do": "spawn", "body": {"min": [3.25, 0], "size": [0.5, 0.5], "events": true}},
        {"do": "spawn", "body": {"min": [100, 9], "size": [1, 1]}},
        {"do": "suspend_region", "min": [90, 0], "size": [20, 20]},
        {"do": "ray", "from": [7.5, 5], "to": [7.5, -5]},
    ]);
    backend.say(json!({"type": "batch", "commands": commands, "step": true})).await;
    assert_eq!(backend.text("done").await["answers"][3]["cell"], json!({"grid": "ground", "at": [7, -1]}));
    let tick = backend.text("tick").await;
    assert_eq!(json!([tick["events"][0]["other"], tick["moved"]]), json!(["ground[3,-1]", []]));

    let resume = json!({"do": "resume_region", "min": [90, 0], "size": [20, 20]});
    backend.say(json!({"type": "batch", "commands": [resume], "step": true})).await;
    assert_eq!(backend.text("tick").await["moved"][0]["body"], 2);
}

/// Empties each cell that a body lands on.
struct Crumbling;

impl Rules for Crumbling {
    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        let landings = stage.world.events().filter(|event| event.kind == EventKind::Begin);
        for cell in Vec::from_iter(landings.filter_map(|event| event.other.cell())) {
            stage.world.set_cell(cell.grid, cell.at, None)?;
        }
        Ok(())
    }
}

#[tokio::test]
async fn clients_see_what_the_rules_dig() {
    let server = Served::with_rules(|_| (), |_| Crumbling).await;
    make_land(&server, json!({"spawns": [[0.5, 0.5]], "player": {"events": true}})).await;
    let mut ada = server.enter("land/play", json!({"type": "join", "grids": true})).await;
    ada.until(|_, replica| kind(replica, [1, -2]).is_some() && kind(replica, [0, -2]).is_none()).await;
}

#[tokio::test]
async fn a_refused_batch_leaves_no_grid_name_or_cell_behind() {
    let server = land().await;
    let replace = json!([set([0, 5], [1, 1], Some(0)), {"do": "remove_grid", "grid": "ground"},
        {"do": "add_grid", "grid": {"name": "other", "cell": [1, 1]}}, set([0, 0], [1, 1], None)]);
    refuses(&server, replace, 3, "ground").await;
    let read = json!({"do": "get_cells", "grid": "ground", "at": [0, -1], "count": [1, 9]});
    assert_eq!(apply(&server, json!([read])).await, json!([[{"at": [0, -1], "count": [1, 1], "kind": 0}]]));
}

#[tokio::test]
async fn edits_of_too_many_cells_are_refused() {
    let server = land().await;
    let limit = "sets at most 50000000 cells";
    refuses(&server, json!([set([0, 0], [16_000, 16_000], Some(0))]), 0, limit).await;
    refuses(&server, json!([set([0, 0], [1, 16_000_000], Some(0))]), 0, limit).await;
    let vast =
        json!({"cell": [1, 1], "kinds": [{}], "fills": [{"at": [0, 0], "count": [9000, 9000], "kind": 0}]});
    refuses(&server, json!([{"do": "add_grid", "grid": vast}]), 0, limit).await;
    apply(&server, json!([set([-100_000_000; 2], [200_000_000; 2], None)])).await;
    apply(&server, (0..4000).map(|x| set([x, 0], [1, 1200], Some(0))).collect()).await;

    let small = Served::new(|config| config.limits.cells = 3_000_100).await;
    make_land(&small, json!({})).await;
    let hill = |x| set([x, 0], [10, 10], Some(0));
    refuses(&small, json!([hill(0), hill(10)]), 1, "holds at most 3000100 cells").await;
    let refill = set([-2000, -750], [4000, 400], Some(0));
    refuses(&small, json!([refill, refill]), 1, "sets at most").await;
    apply(&small, json!([hill(10)])).await;
    let two = json!({"name": "two", "scene": {"format": 1, "grids": [vast]}});
    let (status, answer) = small.call("POST /v1/rooms", two).await;
    assert_eq!((status, &answer["error"]), (422, &json!("a room holds at most 3000100 cells, not 81000000")));
}

#[tokio::test]
async fn queries_and_bodies_over_too_many_cells_are_refused() {
    let server = land().await;
    let (min, size) = ([-2000, -750], [4000, 750]);
    for command in [
        json!({"do": "overlap", "min": min, "size": size}),
        json!({"do": "within", "at": [0, 0], "radius": 1e9}),
        json!({"do": "cast", "min": min, "size": size, "by": [1, 0]}),
        json!({"do": "cast_all", "min": [-2000, 1], "size": [4000, 1], "by": [0, -800]}),
        json!({"do": "nearest", "at": [0, 5000], "count": 1}),
        json!({"do": "spawn", "body": {"min": min, "size": size, "sensor": true}}),
    ] {
        refuses(&server, json!([command]), 0, "span at most 1000000 cells").await;
    }
    let diver = json!({"do": "spawn", "body": {"name": "diver", "min": [0, 9], "size": [1, 1]}});
    let dive = json!({"do": "test_move", "body": "diver", "by": [1500, -1500]});
    refuses(&server, json!([diver, dive]), 1, "span at most").await;
    let sky = json!({"do": "overlap", "min": [0, 9], "size": [600, 600]});
    refuses(&server, json!([sky, sky, sky]), 2, "span at most").await;

    let commands = json!([
        {"do": "overlap", "min": min, "size": size, "mask": 2},
        {"do": "nearest", "at": [0.5, 5], "count": 1},
        {"do": "get_cells", "grid": "ground", "at": min, "count": [4000, 1200]},
        {"do": "ray", "from": [0.5, 1e8], "to": [0.5, -1e8]},
    ]);
    let answers = apply(&server, commands).await;
    assert_eq!(
        json!([answers[0], answers[1][0]["body"], answers[2][0]["count"], answers[3]["body"]]),
        json!([[], "ground[0,-1]", size, "ground[0,-1]"])
    );
    assert_eq!(server.get("rooms/land").await["bodies"], 0);
}
