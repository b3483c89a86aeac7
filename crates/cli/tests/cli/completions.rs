use crate::support::Folder;

#[test]
fn each_shell_learns_the_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(Folder::new().run(&format!("completions {shell}"))[0].contains("no-sleep"), "{shell}");
    }
    Folder::new().assert_refused("completions soup", "zsh");
}

#[test]
#[cfg(unix)]
fn bash_completes_a_flag() {
    let script = r#"eval "$("$JOSTLE" completions bash)"
        COMP_WORDS=(jostle run --tic) COMP_CWORD=2
        _jostle jostle --tic run
        echo "${COMPREPLY[@]}""#;
    assert_eq!(Folder::new().shell(script).output().unwrap().stdout, b"--ticks\n");
}
