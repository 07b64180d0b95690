import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import faintly as ft

CLEAN = "frame,x,y,width,height,label\n0,1.5,2,8,9,chèvre\n12,30,4.25,8,9,NA\n"
EXPECTED = pd.DataFrame(
    {
        "frame": [0, 12],
        "x": [1.5, 30],
        "y": [2, 4.25],
        "width": 8.0,
        "height": 9.0,
        "label": ["chèvre", "NA"],
    }
)


def read(tmp_path, data):
    path = tmp_path / "boxes.csv"
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return ft.read_boxes(path)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace("frame,x,y", "Frame,X,Y"),
        CLEAN + "Total,31.5,6.25,16,18,\n",
        "Survey, north field\n\n" + CLEAN,
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    assert_frame_equal(read(tmp_path, data), EXPECTED)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no header"),
        ("x,y\n1,2\n", "'frame' or 'file'"),
        ("frame,x,y\n0,1,2\n1,abc,2\n", "line 3: x is 'abc'"),
        ("frame,x,y\n0.5,1,2\n", "whole number"),
        ("frame;x;y\n1.200;1;2\n", "ambiguous"),
        ('frame,x,y\n0,"1,030",2\n0,980,2\n', "ambiguous"),
        ("frame,x,y\n0,1,5,2,5\n", "line 2 has 5 values"),
        ("frame,x,y,reject\n0,1,2,maybe\n", "true or false"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, data, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, data)


def test_a_formula_stays_text_and_reads_back(tmp_path):
    table = EXPECTED.assign(label=["=1+1", "'@home"])
    ft.write_boxes(table, tmp_path / "out.csv")
    assert ",'=1+1" in (tmp_path / "out.csv").read_text()
    assert_frame_equal(ft.read_boxes(tmp_path / "out.csv"), table)
