"""Green Hackenbush: a graph, typed as a list of edges, stands on the vertex GROUND. Cut one edge; all
that is no longer joined to the ground falls away. Whoever cannot move loses."""
GROUND = 1


def standing(edges):
    neighbours = {}
    for a, b in edges:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    reached, todo = {GROUND}, [GROUND]
    while todo:
        for vertex in neighbours.get(todo.pop(), []):
            if vertex not in reached:
                reached.add(vertex)
                todo.append(vertex)
    return [(a, b) for a, b in edges if a in reached]


def start(edges):
    return standing(edges)


def moves(edges):
    for i in range(len(edges)):
        yield standing(edges[:i] + edges[i + 1:])
