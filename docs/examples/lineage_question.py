"""A lineage question in pandas: do children of two parents do better than those of one?"""

import deap_wordle as dw

toolbox = dw.make_toolbox(dw.bundled_words()[::10], seed=1, start_words="all", cxpb=0.5)
recorder = dw.Recorder("runs/lineage")
dw.ea_curriculum(toolbox.population(n=16), toolbox, 12, verbose=False, recorder=recorder)

individuals = dw.load_run("runs/lineage").individuals
children = individuals.dropna(subset="parent").copy()
# Each generation plays other games, so compare a child with those born beside it.
children["lead"] = children.fitness - children.groupby("generation").fitness.transform("median")
children["bred"] = children.id.isin(individuals.parent) | children.id.isin(individuals.mate)
print(children.groupby("operator", observed=True)[["lead", "bred"]].mean().round(3))
