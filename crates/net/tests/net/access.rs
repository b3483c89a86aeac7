use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use jostle_net::JoinToken;
use jostle_net::protocol::{Close, Input};
use serde_json::{Value, json};
use sha2::Sha256;

use crate::support::Served;

const ADMIN: &str = "Authorization: Bearer sesame";
const ADMIN_ROUTES: [&str; 15] = [
    "POST /v1/server/shutdown",
    "POST /v1/rooms",
    "GET /v1/rooms/main",
    "DELETE /v1/rooms/main",
    "POST /v1/rooms/main/commands",
    "GET /v1/rooms/main/bodies/1",
    "GET /v1/rooms/main/players",
    "POST /v1/rooms/main/pause",
    "POST /v1/rooms/main/resume",
    "POST /v1/rooms/main/step",
    "POST /v1/rooms/main/save",
    "GET /v1/rooms/main/snapshot",
    "PUT /v1/rooms/main/snapshot",
    "POST /v1/rooms/main/tokens",
    "GET /v1/rooms/main/backend",
];

async fn locked() -> Served {
    Served::new(|config| (config.admin_token, config.open) = (Some("sesame".into()), Some(false))).await
}

#[tokio::test]
async fn every_admin_route_needs_the_token() {
    let server = locked().await;
    for route in ADMIN_ROUTES {
        assert_eq!(server.status(route, &[]).await, 401, "{route}");
        assert_eq!(server.status(route, &["Authorization: Bearer sesam"]).await, 401, "{route}");
    }
    assert_eq!(server.status("GET /v1/rooms/main", &[ADMIN]).await, 200);
    assert_eq!(server.get("rooms").await["rooms"], json!([]), "closed rooms are not listed");
    assert_eq!(server.get("server").await["admin"], false);
}

#[tokio::test]
async fn a_page_of_another_origin_is_no_admin() {
    let server = Served::new(|_| ()).await;
    let rebound = ["Host: game.example", "Origin: http://game.example"];
    let strangers: [&[&str]; 5] = [
        &["Origin: http://game.example"],
        &["Origin: null"],
        &["Origin: http://127.0.0.1:1"],
        &["Sec-Fetch-Site: cross-site"],
        &rebound,
    ];
    for (route, headers) in ADMIN_ROUTES.into_iter().flat_map(|route| strangers.map(|it| (route, it))) {
        assert_eq!(server.status(route, headers).await, 403, "{route} {headers:?}");
    }
    let ours = format!("Origin: http://{}", server.address);
    assert_eq!(server.status("POST /v1/rooms/main/pause", &[&ours]).await, 200);

    let stranger = Some(("Origin", "http://game.example"));
    assert_eq!(server.connect_with("main/backend", stranger).await.err(), Some(403));
}

#[tokio::test]
async fn a_closed_room_needs_a_good_join_token() {
    let server = locked().await;
    let sign = |room, seconds, key: &str| {
        JoinToken::new(room, "ada", Duration::from_secs(seconds)).sign(&key.into())
    };
    let good = sign("main", 600, "sesame");
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", good.split('.').nth(1).unwrap());
    for (token, naming) in [
        (None, "needs a join token"),
        (Some(sign("main", 600, "guess")), "not signed"),
        (Some(unsigned), "not signed"),
        (Some(sign("main", 0, "sesame")), "expired"),
        (Some(sign("other", 600, "sesame")), "another room"),
    ] {
        let hello = json!({"type": "join", "token": token, "resume": "guess"});
        server.refuses("main/play", hello, Close::Unauthorized, naming).await;
    }
    server.refuses("main/play", json!({"type": "watch"}), Close::Unauthorized, "token").await;
    server.refuses("main/play", json!({"type": "watch", "token": good}), Close::Unauthorized, "watch").await;
    let bearer = format!("Bearer {good}");
    assert_eq!(server.connect_with("main/backend", Some(("Authorization", &bearer))).await.err(), Some(401));

    let first = server.enter("main/play", json!({"type": "join", "token": good})).await;
    let same_sub = server.enter("main/play", json!({"type": "join", "token": good})).await;
    let resume = json!({"type": "join", "resume": first.welcome["player"]["resume"]});
    assert_eq!([same_sub.body(), server.enter("main/play", resume).await.body()], [first.body(); 2]);
}

#[tokio::test]
async fn tokens_come_from_the_server_or_from_any_jwt_library() {
    let server = locked().await;
    let (_, made) =
        server.raw("POST /v1/rooms/main/tokens", &[ADMIN], br#"{"sub": "eve", "watch": true}"#).await;
    let made: serde_json::Value = serde_json::from_slice(&made).unwrap();
    server.enter("main/play", json!({"type": "watch", "token": made["token"]})).await;

    // Signed with Python's `hmac`; it expires in 2100.
    let foreign = "eyJ0eXAiOiJKV1QiLCJhbGciOiJIUzI1NiJ9.\
        eyJzdWIiOiJib2IiLCJyb29tIjoibWFpbiIsImV4cCI6NDEwMjQ0NDgwMC41LCJpYXQiOjF9.\
        PwEVihk8wwjMoWp0eeY1hHZvTW-dmAvKN3R6DCBIdPg";
    server.enter("main/play", json!({"type": "join", "token": foreign})).await;

    // Its `nbf` is in 2099.
    let early = "eyJhbGciOiJIUzI1NiJ9.\
        eyJzdWIiOiJib2IiLCJyb29tIjoibWFpbiIsImV4cCI6NDEwMjQ0NDgwMCwibmJmIjo0MTAyNDQ0MDAwfQ.\
        BoyONMkTrX-bBaKNUWYkwfsOLoFaHlH6hPSfnv7qeMc";
    server.refuses("main/play", json!({"type": "join", "token": early}), Close::Unauthorized, "yet").await;
}

#[tokio::test]
async fn a_client_can_steer_no_other_body() {
    let server = Served::new(|_| ()).await;
    let command = json!({"type": "batch", "commands": [{"do": "remove", "body": "crate"}]});
    for message in [command, json!({"type": "join"}), json!({"type": "view", "min": [0, 0], "size": [9, 9]})]
    {
        let mut player = server.join().await;
        player.say(message).await;
        player.expect_close(Close::Malformed, "").await;
    }
    server.refuses("main/play", json!({"type": "join", "body": 2}), Close::Malformed, "body").await;
    let mut spectator = server.enter("main/play", json!({"type": "watch"})).await;
    spectator.press(Input::default()).await;
    spectator.expect_close(Close::Malformed, "spectator").await;
    server.get("rooms/main/bodies/crate").await;
}

#[tokio::test]
async fn only_an_admin_gets_a_backends_socket() {
    let server = locked().await;
    assert_eq!(server.connect_with("main/backend", None).await.err(), Some(401));
    let mut backend =
        server.connect_with("main/backend", Some(("Authorization", "Bearer sesame"))).await.unwrap();
    backend.say(json!({"type": "own"})).await;
    backend.say(json!({"type": "batch", "state": "x".repeat(100_000)})).await;
    backend.text("done").await;
}

#[tokio::test]
async fn a_token_is_refused_for_its_true_fault() {
    let server = locked().await;
    let sign = |header: Value, changed: Value| {
        let mut claims = json!({"room": "main", "sub": "ada", "exp": 4e9});
        claims.as_object_mut().unwrap().extend(changed.as_object().unwrap().clone());
        let signed = [header, claims].map(|part| BASE64.encode(part.to_string())).join(".");
        let mac = Hmac::<Sha256>::new_from_slice(b"sesame").unwrap().chain_update(&signed);
        json!({"type": "join", "token": format!("{signed}.{}", BASE64.encode(mac.finalize().into_bytes()))})
    };
    let usual = json!({"alg": "HS256"});
    for (header, claims, naming) in [
        (&usual, json!({"aud": "chat"}), "audience"),
        (&usual, json!({"nbf": "9999999999"}), "nbf"),
        (&usual, json!({"exp": "9999999999"}), "exp"),
        (&usual, json!({"sub": 7}), "string as its sub"),
        (&usual, json!({"watch": "yes"}), "watch"),
        (&json!({"alg": "HS512"}), json!({}), "not signed with HS256"),
        (&json!({"alg": "HS256", "crit": ["x"], "x": 1}), json!({}), "crit"),
    ] {
        server.refuses("main/play", sign(header.clone(), claims), Close::Unauthorized, naming).await;
    }
    server.enter("main/play", sign(usual, json!({"aud": ["chat", "jostle"], "team": 2}))).await;
}

#[tokio::test]
async fn answers_have_the_headers_that_browsers_and_scrapers_need() {
    let server = locked().await;
    let stranger = ["Origin: https://game.example", ADMIN];
    for route in ["GET /v1/rooms", "OPTIONS /v1/rooms", "GET /v1/server", "GET /healthz", "GET /client.js"] {
        assert!(server.whole(route, &stranger).await.contains("access-control-allow-origin: *"), "{route}");
    }
    assert!(server.whole("GET /v1/server", &stranger).await.contains(r#""admin":false"#));
    for route in ["POST /v1/rooms", "GET /v1/rooms/main"] {
        let refusal = server.whole(route, &[]).await;
        assert!(
            refusal.contains("www-authenticate: Bearer") && !refusal.contains("access-control"),
            "{refusal}"
        );
    }
    let older = server.whole("GET /metrics", &[]).await;
    assert!(
        older.contains("0.0.4")
            && older.contains("# TYPE jostle_saves_total counter")
            && !older.contains("# EOF")
    );
    assert!(
        server.whole("GET /metrics", &["Accept: application/openmetrics-text"]).await.ends_with("# EOF\n")
    );
}

#[tokio::test]
async fn a_proxy_may_leave_the_port_out_of_the_host() {
    let server = locked().await;
    for (origin, status) in
        [("Origin: http://game.example:8080", 200), ("Origin: http://other.example:8080", 403)]
    {
        assert_eq!(
            server.status("POST /v1/rooms/main/pause", &[ADMIN, "Host: game.example", origin]).await,
            status
        );
    }
}
