//! A line for each item of a crate, under each path that reaches it.

use serde_json::Value;

use super::Lines;
use super::record::may_rise;
use super::rust_types::{Speller, join, tagged};
use crate::cargo::{items, text};

/// Of the traits that the compiler implements by itself, those that users rely on.
const AUTO_TRAITS: [&str; 3] = ["Send", "Sync", "Unpin"];
/// Derives add these, and no user can name them.
const UNSTABLE_TRAITS: [&str; 2] = ["StructuralPartialEq", "TrivialClone"];

pub fn lines(json: &Value) -> Lines {
    let mut walk = Walk { index: &json["index"], spell: Speller { paths: &json["paths"] }, lines: Lines::new() };
    let root = walk.get(&json["root"]);
    walk.item(text(&root["name"]), root);
    walk.lines
}

struct Walk<'a> {
    index: &'a Value,
    spell: Speller<'a>,
    lines: Lines,
}

fn is_exhaustive(item: &Value) -> bool {
    !items(&item["attrs"]).iter().any(|attribute| attribute.to_string().contains("non_exhaustive"))
}

fn sorted_names<'a>(members: impl IntoIterator<Item = &'a Value>) -> String {
    join(members.into_iter().map(|member| text(&member["name"]).to_owned()).collect::<Lines>(), ", ")
}

impl<'a> Walk<'a> {
    fn get(&self, id: &Value) -> &'a Value {
        &self.index[id.to_string()]
    }

    /// Without those that are private.
    fn all(&self, ids: &Value) -> Vec<&'a Value> {
        items(ids).iter().map(|id| self.get(id)).filter(|item| !item.is_null()).collect()
    }

    fn say(&mut self, path: &str, fact: impl AsRef<str>) {
        self.lines.insert(format!("{path}: {}", fact.as_ref()));
    }

    fn members(&mut self, parent: &str, ids: &Value) {
        for member in self.all(ids) {
            match member["inner"].get("use") {
                Some(import) => self.import(parent, import),
                None => self.item(&format!("{parent}::{}", text(&member["name"])), member),
            }
        }
    }

    fn import(&mut self, parent: &str, import: &Value) {
        let (path, target) = (format!("{parent}::{}", text(&import["name"])), self.get(&import["id"]));
        match (target.is_null(), import["is_glob"] == true) {
            (true, _) => self.say(&path, format!("is {}", text(&import["source"]))),
            (false, true) => self.members(parent, &target["inner"]["module"]["items"]),
            (false, false) => self.item(&path, target),
        }
    }

    fn item(&mut self, path: &str, item: &Value) {
        let (spell, (sort, inner)) = (self.spell, tagged(&item["inner"]));
        let (parameters, clause) = spell.generics(&inner["generics"]);
        match sort {
            "module" => self.members(path, &inner["items"]),
            "function" => {
                let safety = if inner["header"]["is_unsafe"] == true { "unsafe " } else { "" };
                self.say(path, format!("{safety}fn{parameters}{}{clause}", spell.signature(&inner["sig"])));
                if inner["header"]["is_const"] == true {
                    self.say(path, "is const");
                }
            }
            "constant" | "assoc_const" => {
                let value = [&inner["const"]["value"], &inner["value"]].into_iter().find_map(Value::as_str);
                let kind = spell.of(&inner["type"]);
                // Only a number has a value there. A limit may rise.
                let number = value.map(|it| it.trim_end_matches(&kind).replace('_', ""));
                let relation = if may_rise(text(&item["name"])) { ">=" } else { "=" };
                let number = number.filter(|it| it.parse::<f64>().is_ok()).map(|it| format!(" {relation} {it}"));
                self.say(path, format!("const {kind}{}", number.unwrap_or_default()));
            }
            "type_alias" => self.say(path, format!("type{parameters} = {}", spell.of(&inner["type"]))),
            "assoc_type" => self.say(path, format!("type{parameters}: {}", spell.bounds(&inner["bounds"]))),
            "struct_field" => self.say(path, format!("field {}", spell.of(inner))),
            "struct" | "enum" => {
                self.say(path, format!("{sort}{parameters}{clause}"));
                if sort == "struct" {
                    self.fields(path, item, &inner["kind"])
                } else {
                    self.variants(path, item)
                }
                self.impls(path, &inner["impls"]);
            }
            "variant" => {
                let number = inner["discriminant"]["value"].as_str().map(|it| format!(" = {it}"));
                self.say(path, format!("variant{}", number.unwrap_or_default()));
                self.fields(path, item, &inner["kind"]);
            }
            "trait" => self.describe_trait(path, inner),
            "macro" => self.say(path, "macro"),
            _ => panic!("{path} is a {sort}, which has no line yet"),
        }
    }

    fn fields(&mut self, path: &str, item: &Value, kind: &Value) {
        let (shape, inner) = tagged(kind);
        let ids = inner.get("fields").unwrap_or(inner);
        self.members(path, ids);
        let is_all_public = inner["has_stripped_fields"] != true && !items(ids).contains(&Value::Null);
        if is_exhaustive(item) && is_all_public {
            self.say(path, format!("is {shape} with only the fields {{{}}}", sorted_names(self.all(ids))));
        }
    }

    fn variants(&mut self, path: &str, item: &Value) {
        let ids = &item["inner"]["enum"]["variants"];
        self.members(path, ids);
        if is_exhaustive(item) {
            self.say(path, format!("has only the variants {{{}}}", sorted_names(self.all(ids))));
        }
    }

    fn describe_trait(&mut self, path: &str, inner: &Value) {
        let (parameters, clause) = self.spell.generics(&inner["generics"]);
        self.say(path, format!("trait{parameters}: {{{}}}{clause}", self.spell.bounds(&inner["bounds"])));
        let is_required = |member: &&Value| match tagged(&member["inner"]) {
            ("function", inner) => inner["has_body"] != true,
            ("assoc_const", inner) => inner["value"].is_null(),
            (_, inner) => inner["type"].is_null(),
        };
        let required = sorted_names(self.all(&inner["items"]).into_iter().filter(is_required));
        self.say(path, format!("requires only {{{required}}}"));
        if inner["is_dyn_compatible"] == true {
            self.say(path, "is dyn compatible");
        }
        self.members(path, &inner["items"]);
        self.impls(path, &inner["implementations"]);
    }

    fn impls(&mut self, path: &str, ids: &Value) {
        let spell = self.spell;
        for block in self.all(ids).into_iter().map(|item| &item["inner"]["impl"]) {
            let (parameters, clause) = spell.generics(&block["generics"]);
            if block["trait"].is_null() {
                // A method of `impl<T: Copy> Of<T>` is not promised for every `T`.
                let is_bounded = parameters.contains(':') || !clause.is_empty();
                let path = if is_bounded { format!("{path}{parameters}{clause}") } else { path.to_owned() };
                self.members(&path, &block["items"]);
                continue;
            }
            let name = spell.path(&block["trait"]);
            let is_promised = match block["is_synthetic"] == true {
                true => AUTO_TRAITS.contains(&&*name) && block["is_negative"] != true,
                false => block["blanket_impl"].is_null() && !UNSTABLE_TRAITS.contains(&&*name),
            };
            if is_promised {
                let types = self.all(&block["items"]).into_iter().filter_map(|member| {
                    let bound = &member["inner"].get("assoc_type")?["type"];
                    Some(format!(", {} = {}", text(&member["name"]), spell.of(bound)))
                });
                let (target, types) = (spell.of(&block["for"]), join(types.collect::<Lines>(), ""));
                self.say(path, format!("impl{parameters} {name} for {target}{clause}{types}"));
            }
        }
    }
}
