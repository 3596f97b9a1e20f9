//! Folders and zip files in the Patterns page.

use super::*;
use crate::app::action::Shelf;
use crate::app::work::Shelves;

#[test]
fn a_folder_that_is_opened_becomes_a_collection_of_which_only_what_is_seen_is_read() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("many");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..2000 {
        std::fs::write(folder.join(format!("{number:04}.rle")), if number == 1 { "\0\0\0" } else { "3o!" })
            .unwrap();
    }
    let (store, started) = (Memory::default(), Arc::new(Mutex::new(0)));
    let counter = Arc::clone(&started);
    let mut app = Harness::in_memory(
        &store,
        None,
        Jobs::run_by(move |work, _| {
            *lock(&counter) += 1;
            work()
        }),
    );
    app.open_file(&folder);
    app.frames(30);
    let listed = |app: &Harness| app.get::<Shelves>().listing.clone().unwrap().map(|it| it.files().len());
    assert_eq!((listed(&app), app.notices(), app.titles().len()), (Ok(2000), String::new(), 1));
    assert!((12..60).contains(&*lock(&started)), "{started:?}");

    app.open_file(&folder.join("0007.rle"));
    app.act(Action::ShowShelf(Shelf::Recent));
    assert_eq!(listed(&app), Ok(1));
    app.quit();

    let mut app = Harness::in_memory(&store, None, Jobs::default());
    assert_eq!(app.get::<Settings>().collections, std::slice::from_ref(&folder));
    std::fs::remove_dir_all(&folder).unwrap();
    app.act(Action::ShowShelf(Shelf::Collection(folder.clone())));
    assert!(listed(&app).unwrap_err().to_string().contains("many"));
    app.act(Action::ForgetCollection(folder));
    assert_eq!((&app.get::<Shelves>().shown, app.get::<Settings>().collections.len()), (&Shelf::Library, 0));
}
