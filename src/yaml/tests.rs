use super::*;

#[test]
fn any_name_survives_quoting() {
    for name in ["007", "no", "null", "~", "", "a: b", "a #b", "*x", "1e3", "é 左", "a\n\u{1b}\"\\", " a ", "a:\tb"] {
        let top = parse(&format!("k: {}  # note", quote(name))).unwrap();
        assert_eq!(top.entries().unwrap()[0].text().unwrap(), name);
    }
}

#[test]
fn tabs_and_decimal_commas_are_read() {
    let top = parse("a:\n\tb:\t1,75\t\n\tc: 12,000\n").unwrap();
    let inner = top.entries().unwrap()[0].fields(&["b", "c"]).unwrap();
    assert_eq!(inner.require("b").unwrap().number().unwrap(), 1.75);
    assert_eq!(inner.require("c").unwrap().number().unwrap_err().line(), Some(3));
}

#[test]
fn a_tab_among_spaces_and_a_pasted_fence_are_read() {
    let top = parse("```yaml\na:\n    b: 1\n\tc: 2\n```\n").unwrap();
    assert_eq!(top.entries().unwrap()[0].entries().unwrap().len(), 2);
}

#[test]
fn an_unknown_key_gets_its_line_and_the_nearest_right_one() {
    let error = parse("scale: 1\nfoward: +Z\n").unwrap().fields(&["scale", "forward"]).err().unwrap();
    assert_eq!(error.to_string(), "line 2: unknown key \"foward\"\n  did you mean \"forward\"?");
}

#[test]
fn an_alias_bomb_and_deep_nesting_are_refused() {
    let levels = (1..20).map(|i| format!("a{i}: &a{i} [{}]\n", vec![format!("*a{}", i - 1); 9].join(", ")));
    let bomb = "a0: &a0 [x]\n".to_owned() + &levels.collect::<String>();
    assert!(parse(&bomb).unwrap_err().cause().contains("aliases expand"));
    assert!(parse(&"- ".repeat(10_000)).unwrap_err().cause().contains("too deeply"));
}
