//! Any text is refused, or is a scene that steps and that reads back as it was written.
#![no_main]

use jostle_fuzz::future;
use jostle_fuzz::solid::Survey;
use jostle_scene::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Scene::parse(&String::from_utf8_lossy(bytes)) {
        Ok(scene) => play(scene),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
});

fn play(mut scene: Scene) {
    future::assert_same(&scene.world, &read_back(&scene).world);
    let mut resumed = Scene::from_snapshot(&scene.snapshot()).expect("a scene's own snapshot loads");
    for _ in 0..future::STEPS {
        let answers = scene.director.apply_script(&mut scene.world).map_err(|error| error.to_string());
        assert_eq!(answers, resumed.step().map_err(|error| error.to_string()));
        if answers.is_err() {
            break;
        }
        let before = Survey::of(&scene.world);
        scene.world.step();
        before.check(&scene.world);
    }
    future::read_all(&scene.world);
    future::assert_same(&scene.world, &resumed.world);
    // A scene file has no tick and no contacts, so from here on only the second copy has the first's hash.
    let copy = read_back(&scene);
    future::assert_same(&copy.world, &read_back(&copy).world);
}

fn read_back(scene: &Scene) -> Scene {
    let text = written(scene);
    let copy = Scene::parse(&text).unwrap_or_else(|error| panic!("{error}: {text}"));
    assert_eq!(written(&copy), text);
    copy
}

fn written(scene: &Scene) -> String {
    let mut file = Vec::new();
    scene.write(&mut file).expect("memory takes any write");
    String::from_utf8(file).expect("a scene is text")
}
