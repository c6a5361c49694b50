# Counts components in GAP, as a check that shares no code with the program. It plays every move of
# the paper's definitions, and leaves the order of the loop group to GAP's stabiliser chains.
#
#   echo 'InglenookComponents(30, 5, [8, 9, 20]); CardComponents(40, [9, 12, 30]);' |
#       gap -q scripts/components.g

# A position is a list of stacks, each from its closed end. `shifts` lists the [from, to, count] that
# a move may make, where the stacks allow it.
CountComponents := function(w, capacities, shifts)
    local first, wagon, track, known, queue, position, shift, next, shape, loop, group;
    first := List(capacities, capacity -> []);
    for wagon in [1 .. w] do
        track := First([1 .. Length(first)], t -> Length(first[t]) < capacities[t]);
        Add(first[track], wagon);
    od;
    known := NewDictionary(capacities, true);
    AddDictionary(known, List(first, Length), Concatenation(first));
    queue := [first];
    group := Group(());
    for position in queue do
        for shift in shifts do
            if shift[3] <= Length(position[shift[1]])
                    and Length(position[shift[2]]) + shift[3] <= capacities[shift[2]] then
                next := List(position, ShallowCopy);
                for wagon in [1 .. shift[3]] do
                    Add(next[shift[2]], Remove(next[shift[1]]));
                od;
                shape := List(next, Length);
                if KnowsDictionary(known, shape) then
                    loop := MappingPermListList(LookupDictionary(known, shape), Concatenation(next));
                    if not loop in group then
                        group := ClosureGroup(group, loop);
                    fi;
                else
                    AddDictionary(known, shape, Concatenation(next));
                    Add(queue, next);
                fi;
            fi;
        od;
    od;
    return Factorial(w) / Size(group);
end;

InglenookComponents := function(w, h, sidings)
    local drops;
    drops := Cartesian([1], [2 .. Length(sidings) + 1], [1 .. h]);
    return CountComponents(w, Concatenation([h], sidings),
        Concatenation(drops, List(drops, drop -> drop{[2, 1, 3]})));
end;

CardComponents := function(w, piles)
    return CountComponents(w, piles,
        List(Arrangements([1 .. Length(piles)], 2), pair -> Concatenation(pair, [1])));
end;
