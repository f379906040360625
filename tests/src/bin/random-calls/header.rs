//! `tickwire.h`, read into types and exports. What it cannot read stops the run, so that no export is passed over.

use std::collections::BTreeMap;

pub type Name = &'static str;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// With its size in bytes.
    Integer(usize),
    Float(usize),
    Char,
    /// An integer with a name of its own: a handle, an id, a tick.
    Id(Name, usize),
    Record(Name),
    Array(Box<Type>, usize),
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
}

/// A field or a parameter.
#[derive(Debug)]
pub struct Member {
    pub name: Name,
    pub kind: Type,
    /// As C declares it.
    pub declaration: Name,
    pub offset: usize,
    /// For a pointer to an array, the member that says how long it is.
    pub count: Option<usize>,
}

pub struct Record {
    pub fields: Vec<Member>,
    pub size: usize,
    align: usize,
}

impl Record {
    /// Whether it starts with its size.
    pub fn is_sized(&self) -> bool {
        self.fields[0].name == "size" && self.fields[0].kind == Type::Integer(4)
    }

    pub fn field(&self, name: &str) -> Option<&Member> {
        self.fields.iter().find(|field| field.name == name)
    }
}

pub struct Export {
    pub name: Name,
    pub parameters: Vec<Member>,
    pub comment: String,
}

#[derive(Default)]
pub struct Header {
    pub exports: Vec<Export>,
    pub records: BTreeMap<Name, Record>,
    /// The values of each enum.
    pub enums: BTreeMap<Name, Vec<(Name, u64)>>,
    aliases: BTreeMap<Name, Type>,
    /// What the names are cut from. Held here, it is no leak to the sanitizer.
    statements: Vec<Name>,
}

impl Header {
    pub fn parse(source: &str) -> Self {
        let mut header = Self::default();
        let (mut statement, mut comment, mut is_in_macro) = (String::new(), String::new(), false);
        for line in source.lines().map(str::trim).take_while(|line| !line.contains("TICKWIRE_INLINE_H")) {
            let (code, remark) = line.split_once("//").unwrap_or((line, ""));
            if is_in_macro || code.starts_with('#') || line.contains("extern \"C\"") {
                is_in_macro = line.ends_with('\\');
                continue;
            }
            comment += remark;
            statement = statement + code + " ";
            if code.ends_with(';') && statement.matches('{').count() == statement.matches('}').count() {
                let whole: Name = std::mem::take(&mut statement).leak();
                header.statements.push(whole);
                header.add(whole.trim(), std::mem::take(&mut comment));
            }
        }
        assert_eq!(statement.trim(), "", "the header ends in the middle of a statement");
        header
    }

    pub fn size_of(&self, kind: &Type) -> usize {
        match kind {
            Type::Integer(size) | Type::Float(size) | Type::Id(_, size) => *size,
            Type::Char => 1,
            Type::Record(name) => self.records[name].size,
            Type::Array(of, length) => self.size_of(of) * length,
            Type::Pointer { .. } => size_of::<usize>(),
        }
    }

    pub fn align_of(&self, kind: &Type) -> usize {
        match kind {
            Type::Record(name) => self.records[name].align,
            Type::Array(of, _) => self.align_of(of),
            _ => self.size_of(kind),
        }
    }

    /// The record that a type is, if that starts with its size.
    pub fn sized(&self, kind: &Type) -> Option<&Record> {
        if let Type::Record(name) = kind { Some(&self.records[name]).filter(|it| it.is_sized()) } else { None }
    }

    /// The name of an enum's value, without the prefix that all of them have.
    pub fn word(&self, of: &str, value: u64) -> Option<Name> {
        let prefix = format!("{}_", snake_case(of).to_uppercase());
        self.enums[of].iter().find(|it| it.1 == value).and_then(|it| it.0.strip_prefix(&prefix))
    }

    pub fn index_of(&self, export: &str) -> usize {
        self.exports.iter().position(|it| it.name == export).unwrap_or_else(|| panic!("the header has no {export}"))
    }

    fn add(&mut self, statement: Name, comment: String) {
        let words: Vec<_> = statement.split([' ', '(', ';']).filter(|word| !word.is_empty()).collect();
        let within = |open, close| &statement[statement.find(open).unwrap() + 1..statement.rfind(close).unwrap()];
        match words[..] {
            ["enum", name, ..] => {
                let values = within('{', '}').split(',').filter_map(|value| value.split_once('='));
                self.enums.insert(name, values.map(|(word, n)| (word.trim(), n.trim().parse().unwrap())).collect());
            }
            ["typedef", "enum", ..] => {}
            ["typedef", sort @ ("struct" | "union"), name, "{", ..] => {
                let record = self.lay_out(self.members(within('{', '}'), ';'), sort == "union");
                self.records.insert(name, record);
            }
            ["typedef", base, name] => {
                let size = self.size_of(&self.base_type(base));
                let is_enum = self.enums.contains_key(name);
                self.aliases.insert(name, if is_enum { Type::Integer(size) } else { Type::Id(name, size) });
            }
            ["TwStatus", name, ..] => {
                let mut parameters = self.members(within('(', ')'), ',');
                for index in 0..parameters.len() {
                    parameters[index].count = count_of_parameter(&parameters, index);
                }
                self.exports.push(Export { name, parameters, comment });
            }
            _ => panic!("cannot read this in the header: {statement}"),
        }
    }

    fn members(&self, list: Name, separator: char) -> Vec<Member> {
        let declarations = list.split(separator).map(str::trim).filter(|it| !["", "void"].contains(it));
        declarations.map(|declaration| self.member(declaration)).collect()
    }

    fn member(&self, declaration: Name) -> Member {
        let (rest, length) = declaration.split_once('[').unwrap_or((declaration, ""));
        let (spelling, name) = rest.split_at(rest.rfind([' ', '*']).unwrap() + 1);
        let levels: Vec<_> = spelling.split('*').collect();
        let mut kind = self.base_type(levels[0].split_whitespace().last().unwrap());
        for level in &levels[..levels.len() - 1] {
            kind = Type::Pointer { to: Box::new(kind), is_const: level.contains("const") };
        }
        if let Some(length) = length.strip_suffix(']') {
            kind = Type::Array(Box::new(kind), length.parse().unwrap());
        }
        Member { name, kind, declaration, offset: 0, count: None }
    }

    fn base_type(&self, name: Name) -> Type {
        let bits = name.trim_start_matches('u').strip_prefix("int").and_then(|it| it.strip_suffix("_t"));
        match (name, bits) {
            (_, Some(bits)) => Type::Integer(bits.parse::<usize>().unwrap() / 8),
            ("float", _) => Type::Float(4),
            ("double", _) => Type::Float(8),
            ("char", _) => Type::Char,
            _ => self.aliases.get(name).cloned().unwrap_or(Type::Record(name)),
        }
    }

    /// The compiler checks the result, in `library.rs`.
    fn lay_out(&self, mut fields: Vec<Member>, is_union: bool) -> Record {
        let (mut size, mut align) = (0usize, 1);
        for index in 0..fields.len() {
            fields[index].count = count_of_field(&fields, index);
            let field = &mut fields[index];
            field.offset = if is_union { 0 } else { size.next_multiple_of(self.align_of(&field.kind)) };
            size = size.max(field.offset + self.size_of(&field.kind));
            align = align.max(self.align_of(&field.kind));
        }
        Record { fields, size: size.next_multiple_of(align), align }
    }
}

/// `TwMapConfig` gives `tw_map_config`.
pub fn snake_case(name: &str) -> String {
    let parts = name.chars().map(|it| if it.is_uppercase() { format!("_{it}") } else { it.to_string() });
    parts.collect::<String>()[1..].to_lowercase()
}

fn is_pointer(member: &Member) -> bool {
    matches!(member.kind, Type::Pointer { .. })
}

/// A count follows its array, or several whose names are plurals.
fn count_of_parameter(parameters: &[Member], index: usize) -> Option<usize> {
    let next = index + parameters[index..].iter().position(|it| !is_pointer(it))?;
    let is_count = ["count", "size", "capacity"].iter().any(|word| parameters[next].name.ends_with(word));
    (is_count && next > index && (next == index + 1 || parameters[index].name.ends_with('s'))).then_some(next)
}

/// A count is named for its array.
fn count_of_field(fields: &[Member], index: usize) -> Option<usize> {
    let name = Some(&fields[index]).filter(|it| is_pointer(it))?.name;
    let one = name.trim_end_matches('s').trim_end_matches("ren");
    let other = match name {
        "first" => "count",
        "data" => "capacity",
        "variables" => "value_count",
        _ => "",
    };
    fields.iter().position(|it| [&format!("{name}_size"), &format!("{one}_count"), other].contains(&it.name))
}
