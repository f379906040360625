//! The headers. Names and types come from the preprocessor's output, and numbers from a program that prints them.

use std::fs;
use std::path::Path;
use std::process::Command;

use tickwire_tests::build::{native_dir, native_file_name};
use tickwire_tests::process::run;
use tickwire_tests::root;

use super::Lines;
use super::record::{hold, may_rise, try_edits};
use crate::{empty_dir, read};

/// The enums whose values have names. Those are in the program's JSON and logs too.
const NAMED: [(&str, &str); 4] = [
    ("TwTransport", "tw_transport_get_name"),
    ("TwReason", "tw_reason_get_name"),
    ("TwDenial", "tw_denial_get_name"),
    ("TwPeerAction", "tw_peer_action_get_name"),
];

/// The macros, and all else, that a header has of its own.
fn preprocess(header: &Path) -> (Vec<String>, String) {
    let output = run(Command::new("cc").args(["-std=c99", "-E", "-dD"]).arg(header));
    let (mut is_own, mut macros, mut code) = (false, Vec::new(), String::new());
    for line in output.lines() {
        if line.starts_with("# ") {
            is_own = line.contains(&format!("\"{}\"", header.display()));
        } else if is_own && line.starts_with("#define TW_") {
            macros.push(line["#define ".len()..].to_owned());
        } else if is_own && !line.starts_with('#') {
            code = code + line + " ";
        }
    }
    (macros, code.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// What is at the top level, without the bodies of inline functions.
fn declarations(code: &str) -> Vec<&str> {
    let (mut found, mut start, mut depth, mut body) = (Vec::new(), 0, 0, None);
    for (at, character) in code.char_indices() {
        if character == '{' && depth == 0 && code[..at].trim_end().ends_with(')') {
            body = Some(at);
        }
        depth += i32::from(character == '{') - i32::from(character == '}');
        if depth == 0 && (character == ';' || body.is_some()) {
            found.push(code[start..body.take().unwrap_or(at)].trim());
            start = at + 1;
        }
    }
    found
}

/// Parts `const char *names[4]` into `names` and `const char *[4]`.
fn name_and_type(declaration: &str) -> (&str, String) {
    assert!(!declaration.contains(['(', ':', ',', '{']), "`{declaration}` has no line yet");
    let (front, length) = declaration.trim().split_at(declaration.trim().find('[').unwrap_or(declaration.trim().len()));
    let (kind, name) = front.split_at(front.rfind([' ', '*']).map_or(0, |at| at + 1));
    (name, kind.replace("struct ", "").replace("union ", "").trim().to_owned() + length)
}

fn between(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (head, rest) = text.split_once(open)?;
    Some((head.trim(), rest.rsplit_once(close)?.0.trim()))
}

/// The C statement that prints a line.
fn print(format: &str, arguments: &str) -> String {
    format!("printf(\"{format}\\n\"{}{arguments});\n", if arguments.is_empty() { "" } else { ", " })
}

fn describe_enum(name: &str, body: &str) -> String {
    let constants = body.split(',').filter_map(|entry| entry.split_whitespace().next());
    let namer = NAMED.iter().find(|(named, _)| *named == name);
    let statements = constants.map(|constant| {
        let word = namer.map(|(_, call)| {
            let print = print(&format!("{constant}: is named %s"), "word");
            format!("if ({call}({constant}, &word) == 0) {print}")
        });
        print(&format!("{constant}: {name} %lld"), &format!("(long long){constant}")) + &word.unwrap_or_default()
    });
    statements.collect()
}

/// Whether a struct's comment lets it grow with no `size`, as one can that the library only lends.
fn is_said_to_grow(name: &str, source: &str) -> bool {
    let before = source.split(&format!(" {name} {{")).next().unwrap().lines().rev().skip(1);
    let comment: Vec<_> = before.map_while(|line| line.trim().strip_prefix("///")).collect();
    comment.into_iter().rev().collect::<String>().contains("may grow")
}

fn describe_struct(name: &str, body: &str, source: &str) -> String {
    let fields: Vec<_> = body.split_terminator(';').map(name_and_type).collect();
    let can_grow = fields[0].0 == "size" || is_said_to_grow(name, source);
    let size = (!can_grow).then(|| print(&format!("{name}: has %zu bytes"), &format!("sizeof({name})")));
    let places = fields.iter().map(|(field, kind)| {
        let numbers = format!("offsetof({name}, {field}), sizeof((({name} *)0)->{field})");
        print(&format!("{name}.{field}: {kind} at %zu, of %zu bytes"), &numbers)
    });
    places.chain(size).collect()
}

fn describe(declaration: &str, source: &str) -> String {
    if let Some((head, body)) = between(declaration, '{', '}') {
        let name = head.rsplit(' ').next().unwrap();
        return if head.contains("enum ") { describe_enum(name, body) } else { describe_struct(name, body, source) };
    }
    if let Some((head, parameters)) = between(declaration, '(', ')') {
        let (name, result) = name_and_type(head);
        let types: Vec<_> = parameters.split(',').map(|parameter| name_and_type(parameter).1).collect();
        return print(&format!("{name}: {result} ({})", types.join(", ")), "");
    }
    let (name, kind) = name_and_type(declaration);
    print(&format!("{name}: {kind}"), "")
}

fn describe_macro(definition: &str) -> String {
    let (name, rest) = definition.split_at(definition.find([' ', '(']).unwrap_or(definition.len()));
    match rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
        Some((parameters, _)) => print(&format!("{name}: macro of {} arguments", parameters.split(',').count()), ""),
        None => {
            let relation = if name.strip_prefix("TW_").is_some_and(may_rise) || name.ends_with("_ABI_REVISION") {
                ">="
            } else {
                "="
            };
            print(&format!("{name}: constant {relation} %.20Lg"), &format!("(long double)({name})"))
        }
    }
}

fn surface(header: &Path) -> Lines {
    let (dir, (macros, code)) = (empty_dir(&header.file_name().unwrap().to_string_lossy()), preprocess(header));
    let source = read(header);
    let described = declarations(&code).into_iter().map(|declaration| describe(declaration, &source));
    let body: String = described.chain(macros.iter().map(|it| describe_macro(it))).collect();
    let program = format!("#include <stddef.h>\n#include <stdio.h>\nint main(void) {{ const char *word;\n{body}}}");
    fs::write(dir.join("print.c"), program).unwrap();
    run(Command::new("cc")
        .current_dir(&dir)
        .args(["-std=c99", "print.c", "-o", "print", "-include"])
        .args([header, &native_dir().join(native_file_name())]));
    run(&mut Command::new(dir.join("print"))).lines().map(String::from).collect()
}

#[test]
fn the_header_keeps_its_surface_and_layouts() {
    hold("c", &surface(&root().join("include/tickwire.h")));
}

#[test]
fn the_ops_header_keeps_its_surface_and_layouts() {
    hold("c-ops", &surface(&root().join("include/tickwire_ops.h")));
}

#[test]
fn breaks_are_told_from_additions() {
    let source = "
        #include <stdint.h>
        #define TW_PORT 4
        #define TW_MAX_PEERS 9
        enum TwSide { TW_SIDE_LEFT, TW_SIDE_RIGHT };
        typedef uint32_t TwId;
        typedef struct TwPoint { float x; float y; } TwPoint;
        typedef struct TwConfig { uint32_t size; uint32_t rate; char name[8]; } TwConfig;
        /// It is only lent, and may
        /// grow.
        typedef struct TwLine { uint32_t level; } TwLine;
        static inline int tw_twice(int of) { if (of) { return 2 * of; } return 0; }
        int tw_send(TwId id, const uint8_t *bytes);";
    let additions = [
        ("int tw_send", "int tw_close(void); int tw_send"),
        ("*bytes", "*data"),
        ("PEERS 9", "PEERS 10"),
        ("TW_SIDE_RIGHT", "TW_SIDE_RIGHT, TW_SIDE_MIDDLE"),
        ("name[8];", "name[8]; uint32_t more;"),
        ("level;", "level; uint32_t more;"),
    ];
    let breaks = [
        ("int tw_send(TwId id, const uint8_t *bytes);", ""),
        ("const uint8_t *bytes", "uint8_t *bytes"),
        ("tw_twice(int", "tw_twice(long"),
        ("TW_PORT 4", "TW_PORT 5"),
        ("PEERS 9", "PEERS 8"),
        ("TW_SIDE_LEFT,", "TW_SIDE_LEFT, TW_SIDE_MIDDLE,"),
        ("uint32_t TwId", "uint64_t TwId"),
        ("float y;", "float y; float z;"),
        ("float x; float y;", "float y; float x;"),
        ("uint32_t rate;", "uint32_t more; uint32_t rate;"),
        ("uint32_t rate;", "float rate;"),
    ];
    try_edits("c", source, &additions, &breaks, |sources| {
        let header = empty_dir("c-source").join("sample.h");
        let lines = sources.iter().map(|source| {
            fs::write(&header, source).unwrap();
            surface(&header)
        });
        lines.collect()
    });
}
