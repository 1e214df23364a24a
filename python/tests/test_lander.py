import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import fieldtrial as ft


def counts(result):
    return [result[key] for key in ("landed", "crashed", "flight_steps", "mean_fitness")]


def test_a_pilot_is_the_same_as_genes_a_file_a_name_or_layers(program):
    settings = {"worlds": 500, "weather": "storm", "fuel": 8, "seed": 4}
    theirs = counts(program("lander evaluate neural --worlds 500 --weather storm --fuel 8 --seed 4"))
    shipped = ft.lander.load_pilot("neural")
    ours = ft.lander.neural_pilot(shipped.layers)
    ours.save("ours.toml")
    for pilot in ["neural", "ours.toml", ours, shipped.genes, pickle.loads(pickle.dumps(ours))]:
        assert counts(ft.lander.evaluate(pilot, **settings)) == theirs
    assert counts(ft.lander.evaluate(ft.lander.load_pilot("storm"), **settings)) == counts(
        ft.lander.evaluate(**settings)
    )


def test_fitness_is_on_training_worlds_as_serve_gives_it():
    genomes = np.random.default_rng(1).normal(0, 0.3, (5, 12 * 3 + 3 + 3 * 2 + 2))
    request = json.dumps({"genomes": genomes.tolist(), "worlds": 7, "first_world": 100})
    flags = "--controller neural --hidden 3 --config mars --wind 5 --seed 3"
    line = [sys.executable, "-m", "fieldtrial", "lander", "serve", *flags.split()]
    served = json.loads(subprocess.run(line, input=request, check=True, capture_output=True, text=True).stdout)
    ours = ft.lander.fitness(np.asfortranarray(genomes), 7, first_world=100, hidden=[3], config="mars", wind=5, seed=3)
    assert ours.tolist() == served["fitness"]


def test_shards_of_an_evaluation_and_of_a_sweep_merge_exactly():
    whole = ft.lander.evaluate("neural", 1001, fuel=7)
    assert counts(ft.merge(ft.lander.evaluate("neural", 1001, fuel=7, shard=(k, 2)) for k in (1, 2))) == counts(whole)
    job = {"vary": {"fuel": range(6, 9)}, "worlds": 1001}
    merged = ft.merge(ft.lander.sweep("neural", **job, shard=(k, 2)) for k in (1, 2))
    assert merged["fuel"].tolist() == [6, 7, 8] and merged["landed"][1] == whole["landed"]


@pytest.mark.parametrize(
    ("layers", "naming"),
    [
        ([(np.zeros((12, 2)), np.zeros(2))], "layer 1: a row of weights has 2 numbers, but the layer has 12 inputs"),
        ([(np.zeros((2, 12)), [0, np.nan])], "layer 1: biases is nan"),
        ([(np.zeros((3, 12)), np.zeros(3))], "the last layer has 3 units"),
        ([(np.zeros((65, 12)), np.zeros(65)), (np.zeros((2, 65)), np.zeros(2))], "hidden layer 1 is 65"),
    ],
)
def test_a_bad_network_is_refused_by_name(layers, naming):
    with pytest.raises(ValueError, match=naming):
        ft.lander.neural_pilot(layers)


def test_a_bad_genome_is_refused_by_its_row():
    with pytest.raises(ValueError, match=r"genomes\[1\]: gene 3 \(braking\) is 1.5"):
        ft.lander.fitness([[0.5] * 15, [0.5, 0.5, 1.5] + [0.5] * 12])
