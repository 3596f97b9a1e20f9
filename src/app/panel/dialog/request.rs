//! What the dialog asks for, and what it suggests.

use std::path::{Path, PathBuf};

use crate::app::work::FileUse;
use crate::editor::sheet::Sheet;
use crate::editor::storage::Settings;
use crate::formats::Format;
use crate::picture::{PictureFormat, Theme};
use crate::script::Dialog;
use crate::support::jobs::Jobs;
use crate::support::text::excerpt;

pub(super) struct FileRequest {
    pub(super) purpose: FileUse,
    pub(super) title: String,
    pub(super) name: String,
    /// For a name that is typed without one. It is empty when a file is to be opened.
    extension: &'static str,
    /// The folder that was last used, if it is still there.
    pub(super) folder: Option<PathBuf>,
}

/// What it takes to read a file and show it.
pub(super) struct PreviewSources<'a> {
    pub(super) jobs: &'a Jobs,
    pub(super) rule_folders: &'a [PathBuf],
    pub(super) theme: &'static Theme,
}

pub(super) enum FileChoice {
    File(PathBuf),
    Cancelled,
}

impl FileRequest {
    pub(super) fn new(purpose: FileUse, sheet: &Sheet, settings: &Settings) -> Self {
        // RLE is the usual format, but a pattern that came as macrocell may be far too large to write as RLE.
        let is_tree = sheet.file().is_some_and(|file| file.format == Some(Format::Macrocell));
        let usual = if is_tree { Format::Macrocell } else { Format::Rle }.extensions()[0];
        let (title, extension) = match purpose {
            FileUse::Open => ("Open a pattern, a zip file or a rule", ""),
            FileUse::SaveAs | FileUse::SaveCopy => {
                ("Save as .rle, .mc, .cells, .lif, .csv, .matrix or .ron", usual)
            }
            FileUse::ExportPicture(kind) => ("Export a picture", kind.extension()),
            FileUse::ExportLens(kind) => ("Export a picture of the lens", kind.extension()),
            FileUse::AddFolder => ("Add a folder of patterns", ""),
            FileUse::AddZip => ("Add a zip file of patterns", ""),
            FileUse::ExportTally => ("Save the tally", "json"),
            FileUse::ExportReplaced(_) => ("Save the file as it was", ""),
            FileUse::RunScript => ("Run a script: .lua or .py", ""),
            FileUse::ForScript(_) => ("Choose a file for the script", ""),
            FileUse::OpenLesson => ("Open a lesson", ""),
            FileUse::OpenRule => ("Run this pattern by a rule file", ""),
            FileUse::LocateRule => ("Choose the missing rule's file", ""),
            FileUse::ExportPopulation => ("Export the population", "csv"),
        };
        let scripts = settings.recent_scripts.iter().filter(|_| purpose == FileUse::RunScript);
        let files = scripts.chain(sheet.file().map(|file| &file.path)).chain(&settings.recent_files);
        let folder =
            files.filter_map(|file| file.parent()).find(|folder| folder.is_dir()).map(Path::to_owned);
        let name = match purpose {
            FileUse::ExportTally => format!("tally.{extension}"),
            FileUse::ExportReplaced(position) => {
                format!("earlier-{}", sheet.replaced_files().get(position).map_or("", |file| file.name()))
            }
            FileUse::SaveCopy => format!("{}-copy.{extension}", stem(sheet)),
            _ => format!("{}.{extension}", stem(sheet)),
        };
        Self { purpose, title: title.into(), name, extension, folder }
    }

    /// The same request in a script's words, if it is for one.
    pub(super) fn worded_by(self, dialog: Option<&Dialog>) -> Self {
        let (FileUse::ForScript(_), Some(Dialog::Path { title, folder, name, .. })) = (self.purpose, dialog)
        else {
            return self;
        };
        let title = if title.is_empty() { self.title } else { excerpt(title) };
        Self { title, name: name.clone(), folder: Some(folder.clone()).filter(|it| it.is_dir()), ..self }
    }

    /// Adds the extension unless the name ends in one that suits, so that "gun v1.2" is a name like any other. That is
    /// skipped if such a file exists, because the dialog has asked about overwriting only for the name as it was typed.
    pub(super) fn completed(&self, file: &Path) -> PathBuf {
        let suits = match self.purpose {
            FileUse::SaveAs | FileUse::SaveCopy => Format::of_path(file).is_ok(),
            FileUse::ExportPicture(_) | FileUse::ExportLens(_) => PictureFormat::of_path(file).is_ok(),
            _ => file
                .extension()
                .is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic)),
        };
        let longer = file.with_added_extension(self.extension);
        if suits || longer.exists() { file.into() } else { longer }
    }
}

fn stem(sheet: &Sheet) -> String {
    let name = sheet.file().and_then(|file| {
        let name = file.path.file_name()?.to_string_lossy();
        Some(Path::new(name.trim_end_matches(".gz")).file_stem()?.to_string_lossy().into_owned())
    });
    let name = name.unwrap_or_else(|| sheet.title()).to_lowercase();
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_in_a_name_is_not_taken_for_its_extension() {
        let completed = |purpose, extension, name: &str| {
            let request =
                FileRequest { purpose, title: String::new(), name: String::new(), extension, folder: None };
            request.completed(name.as_ref()).display().to_string()
        };
        let names = ["gun", "gun v1.2", "St. Louis", "gun.MC", "gun.mc.gz"];
        assert_eq!(
            names.map(|name| completed(FileUse::SaveAs, "rle", name)),
            ["gun.rle", "gun v1.2.rle", "St. Louis.rle", "gun.MC", "gun.mc.gz"]
        );
        assert_eq!(completed(FileUse::ExportPicture(PictureFormat::Png), "png", "week 3.2"), "week 3.2.png");
        assert_eq!(completed(FileUse::ExportTally, "json", "week 3.2"), "week 3.2.json");
    }
}
