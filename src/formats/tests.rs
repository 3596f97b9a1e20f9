use super::*;

#[test]
fn what_a_file_holds_beyond_its_document_is_recorded() {
    let cases: [(&str, Option<Format>, &[Loss]); 13] = [
        ("0 1 0\n0 0 1\n1 1 1", Some(Format::Matrix), &[]),
        ("3 4\n0 1 0 0\n0 0 1 0\n1 1 1 0", Some(Format::Matrix), &[Loss::Framing, Loss::Margins]),
        ("Glider\n.#.\n..#\n###", None, &[Loss::OtherText]),
        ("010\n001\n111\n\n000\n101\n011", None, &[Loss::OtherPatterns]),
        ("1 2\n1 3", Some(Format::Coordinates), &[]),
        ("1 2\n1 3\n-1 -1", Some(Format::Coordinates), &[Loss::Framing]),
        ("2\n1 2\n1 3", Some(Format::Coordinates), &[Loss::Framing]),
        ("x = 3, y = 1, fps = 8\n3o!", Some(Format::Rle), &[Loss::Settings]),
        ("#CXRLE Gen=-3 Tag=1\nx = 3, y = 1\n3o!", Some(Format::Rle), &[Loss::Settings, Loss::Generation]),
        (
            r#"{"speed": 3, "cells": [{"x": 1, "y": 2, "age": 3}]}"#,
            None,
            &[Loss::OtherColumns, Loss::Settings],
        ),
        ("[[0, 1, 0], [0, 1, 0]]", None, &[Loss::Margins]),
        ("P1 3 1 111", None, &[]),
        ("P1\n# A comment\n3 1 011", None, &[Loss::OtherText, Loss::Margins]),
    ];
    for (text, format, losses) in cases {
        let loaded = Document::read(text.as_bytes()).unwrap();
        assert_eq!((loaded.format, Vec::from_iter(loaded.left_out)), (format, losses.to_vec()), "{text}");
    }
}

#[test]
fn the_choices_come_with_the_error_or_the_warning() {
    let error = Document::read("0 1\n1 1".as_bytes()).unwrap_err();
    assert_eq!(error.readings(), [Reading::Picture, Reading::Pairs]);
    assert!(!error.to_string().contains("--"));
    assert_eq!(Document::read("".as_bytes()).unwrap_err().readings(), []);

    let offered = |reading| {
        Reader { reading, ..Reader::default() }.read("9 9\n1 2\n1 3".as_bytes()).unwrap().other_readings
    };
    assert_eq!(offered(None), [Reading::XyPairs, Reading::SizedPairs]);
    assert_eq!([offered(Some(Reading::Pairs)), offered(Some(Reading::SizedPairs))], [[], []]);
}

#[test]
fn a_choice_leaves_other_formats_as_they_are() {
    for text in ["x = 3, y = 2\n3o$o!", "3o$o!", "xs4_33", "#Life 1.06\n1 0\n1 1"] {
        for reading in [Reading::Picture, Reading::Inverted, Reading::Pairs] {
            let chosen = Reader { reading: Some(reading), ..Reader::default() }.read(text.as_bytes());
            assert_eq!(chosen.unwrap().document, Document::read(text.as_bytes()).unwrap().document);
        }
    }
}
