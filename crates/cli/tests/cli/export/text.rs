//! Users' text stays text.

use super::{LANGUAGES, compile};
use crate::support::game;

const RULES: &str = r#""""coding: rot13 */ ends in a backslash \\
and a trigraph ??/
\u202eturned\rprint('escaped')\x00\u2028"""
EOF = 3
def moves(new, größe):
    for int in range(1, min(new, EOF) + 1):
        yield new - int, größe
    for type in (größe // 2, größe - 1):
        if 0 <= type < größe:
            yield new // 2, type
"#;

#[test]
fn names_and_docstrings_cannot_become_code() {
    let folder = game(RULES);
    let names = ["\"); {0} %s \\n ??/", "Bø 🎲 $0 #1 `x`"];
    for language in LANGUAGES {
        let mut command =
            folder.command(&format!("export game.py --method search --max 9 --lang {language} --names"));
        let output = command.arg(names.join(",")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let program = compile(&folder, String::from_utf8(output.stdout).unwrap(), language);
        assert!(program.header().contains("ends in a backslash"));
        assert_eq!(program.answers("1 0\n4 0\n"), names);
    }
}
