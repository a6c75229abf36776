import pytest

import featurealg as fa
from featurealg.formats.edges import read_edges

EDGES = [("dog", "animal"), ("pug", "dog")]


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "kinds.csv").write_text(text)
        return read_edges(tmp_path / "kinds.csv", **options)

    return read_text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "dog,animal\npug,dog\n",
        "animal,\ndog,animal\npug,dog\n",
        "dog,animal,T\ndog,cat,F\npug,dog,T\n",
        "dog,animal,is_a\ntail,dog,part_of\npug,dog,is_a\n",
        "category,subcategory\nanimal,dog\ndog,pug\n",
        "Parent,Child\nanimal,dog\ndog,pug\n",
        "category,parent category\nanimal\ndog,animal\npug,dog\n",
        "term,category\ndog,animal\npug,dog\n",
        "id,term,hypernym\n1,animal,\n2,dog,animal\n3,pug,dog\n",
        "id,name,parent_id\n1,animal,\n2,dog,1.0\n3,pug,2.0\n",
        "id,name,parent\nA:1,animal,\nA:2,dog,A:1\nA:3,pug,A:2\n",
        "id,label,parent\nA:1,animal,\nA:2,dog,A:1\nA:3,pug,A:2\n",
        "narrower,broader,relation\ndog,animal,is-a\ntail,dog,part_of\npug,dog,kind of\n",
        "word1,word2,label,relation\ndog,animal,1,hyper\ntail,dog,1,mero\npug,dog,1,hyper\ncat,dog,0,hyper\n",
    ],
)
def test_a_taxonomy_as_people_write_it(read, text):
    assert read(text) == EDGES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,kind\ndog,animal\n", "'word', 'kind'.*--taxonomy-columns"),
        ("genus,species\nanimal,dog\n", "'genus', 'species'.*--taxonomy-columns"),
        ("level1,level2\nanimal,dog\nplant,oak\n", "--taxonomy-columns"),
        ("id,hypernym\n1,animal\n", "--taxonomy-columns"),
        ("id,label,parent\n1,yes,animal\n", "--taxonomy-columns"),
        ("region,city\nasia,tokyo\nasia,delhi\neurope,rome\n", "The first column repeats"),
        ("region,subregion\nasia,levant\n", "--taxonomy-columns"),
        ("child,parent,kind\ntail,dog,bit\n", "'kind' may say which rows are edges"),
        ("animal,dog,pug\n", "--taxonomy-columns"),
        ("narrower,broader,relation\ntail,dog,part_of\n", "none of the relations 'part_of'"),
        ("narrower,broader,link\ntail,dog,part_of\n", "'link' may say which rows are edges"),
        ("narrower,broader,ok\ncat,dog,no\n", "'ok' may say which rows are edges"),
        ("narrower,broader,score\ncat,dog,0.1\n", "has scores but no labels"),
        ("id,name,parent_id\n1,animal,\n2,dog,9\n", "line 3: .*no row has '9'"),
        ("narrower,broader\n,dog\n", "line 2: column 'narrower' is empty"),
        ("dog,cat,F\n", "holds no true pairs"),
    ],
)
def test_what_is_not_understood_is_refused(read, text, message):
    with pytest.raises(fa.FormatError, match=message):
        read(text)


def test_columns_and_relations_can_be_named(read):
    text = "genus,species,relation\nanimal,dog,sub\ndog,tail,bit\ndog,pug,sub\n"
    assert read(text, narrower="species", broader="genus", true=["sub"]) == EDGES
    assert read(text, narrower="species", broader="genus", where={"relation": "sub"}) == EDGES
    assert read("animal,dog\ndog,pug\n", narrower=2, broader=1) == EDGES
