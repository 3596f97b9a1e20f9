//! New patterns, files and folders.

use std::path::{MAIN_SEPARATOR, Path};

use super::{Table, done};
use crate::formats::{Document, Format};
use crate::script::cell_list::CellList;
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::host::Stream;
use crate::script::layers::{HOME_VIEW, StepSize};
use crate::script::source::Language;
use crate::script::value::{Arguments, Value};
use crate::support::platform::{files, system};
use crate::support::text::printable;

pub(super) const ALL: Table = &[
    ("new", new),
    ("open", open),
    ("save", save),
    ("load", load),
    ("store", store),
    ("getinfo", comments),
    ("getpath", |context, _| done(text_of(context.grid().path.as_deref().unwrap_or(Path::new(""))))),
    ("getdir", |context, args| done(with_separator(&context.places.get(&args.text(0)?)?))),
    ("setdir", |context, args| done(context.places.set(&args.text(0)?, &args.text(1)?)?)),
    ("getfiles", files_in),
    ("os", operating_system),
];

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn with_separator(folder: &Path) -> String {
    text_of(&folder.join(""))
}

fn operating_system(_: &mut Context, _: Arguments) -> Result<Value, CallError> {
    done(match (cfg!(windows), system().is_mac) {
        (true, _) => "Windows",
        (_, true) => "Mac",
        _ => "Linux",
    })
}

fn start_afresh(context: &mut Context, document: &Document, path: Option<&Path>) {
    context.grid().replace(document, path.map(Into::into));
    let layer = context.layers.current();
    layer.step = StepSize::DEFAULT;
    layer.colours.clear();
    layer.set_view(HOME_VIEW);
}

/// An empty title keeps the name that there is.
fn new(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let title = printable(&args.text(0)?);
    let name = if title.is_empty() { context.grid().notes.name.take() } else { Some(title) };
    let empty = Document { name, rule: *context.grid().rule(), ..Document::default() };
    start_afresh(context, &empty, None);
    done(())
}

fn read(context: &mut Context, path: &Path) -> Result<Document, CallError> {
    let loaded = context.reader().open(path)?;
    warn(context, path, &loaded.warnings);
    Ok(loaded.document)
}

fn warn(context: &mut Context, path: &Path, warnings: &[String]) {
    for warning in warnings {
        context.host.print(&format!("{}: {warning}\n", path.display()), Stream::Error);
    }
}

/// Each language opens its own scripts, and doesn't come here for them.
fn open(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let path = context.places.resolve(args.text(0)?);
    if Language::of_path(&path).is_some() {
        return Err("a script can't run one in the other language".into());
    }
    if crate::editor::sheet::is_rule_file(&path) {
        let rule = context.reader().rule_in(&path)?;
        context.grid().set_rule(rule);
        return done(());
    }
    let mut document = read(context, &path)?;
    if document.name.is_none() {
        document.name = path.file_name().map(|name| printable(&name.to_string_lossy()));
    }
    start_afresh(context, &document, Some(&path));
    super::view::fit_pattern(context);
    done(())
}

fn write(context: &mut Context, document: &Document, name: &str, format: Format) -> Result<Value, CallError> {
    let path = context.places.resolve(name);
    let warnings = document.save_as(&path, format, &context.progress)?;
    warn(context, &path, &warnings);
    done(())
}

/// Without the option `savexrle`, an RLE holds neither the position nor the generation.
fn plain_unless_extended(context: &Context, document: Document) -> Document {
    if context.options.get("savexrle") == Some(&0) {
        return Document { pattern: document.pattern.at_origin(), generation: 0, ..document };
    }
    document
}

/// Scripts read back what they save and expect what Golly writes, so the layer's name is left out.
fn save(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (name, kind) = (args.text(0)?, args.text(1)?.to_lowercase());
    let document = Document { name: None, ..context.document() };
    if kind.ends_with(".gz") && !name.to_lowercase().ends_with(".gz") {
        return Err("the name of a compressed file must end in .gz".into());
    }
    match kind.trim_end_matches(".gz") {
        "rle" => write(context, &plain_unless_extended(context, document), &name, Format::Rle),
        "mc" => write(context, &document, &name, Format::Macrocell),
        _ => Err("the format must be rle, rle.gz, mc or mc.gz".into()),
    }
}

fn load(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let document = read(context, &context.places.resolve(args.text(0)?))?;
    done(CellList::of(&document.pattern.at_origin(), &document.rule)?)
}

fn store(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let rule = *context.grid().rule();
    let pattern = CellList::argument(args, 0)?.to_pattern(&rule)?;
    let document = plain_unless_extended(context, Document { pattern, rule, ..Document::default() });
    write(context, &document, &args.text(1)?, Format::Rle)
}

fn comments(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let Document { name, author, comments, .. } = &context.grid().notes;
    let tagged = name.iter().map(|it| ('N', it)).chain(author.iter().map(|it| ('O', it)));
    let lines = tagged.chain(comments.iter().map(|it| ('C', it)));
    done(lines.map(|(tag, text)| format!("#{tag} {text}\n")).collect::<String>())
}

/// Files come first, and then folders, each with a separator at its end.
fn files_in(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let folder = context.places.resolve(args.text(0)?);
    if !folder.is_dir() && !system().is_browser {
        return done(());
    }
    let name = |path: &Path| text_of(path.file_name().unwrap_or_default().as_ref());
    let mut names: Vec<_> = files::in_folder(&folder).map(|path| (false, name(&path))).collect();
    let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
    names.extend(entries.filter(|it| it.is_dir()).map(|it| (true, format!("{}{MAIN_SEPARATOR}", name(&it)))));
    names.sort();
    Ok(Value::List(names.into_iter().map(|(_, name)| name.into()).collect()))
}
