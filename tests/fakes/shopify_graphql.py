"""Prices a GraphQL request as Shopify does, and answers it from plain data, with or without a schema."""

from graphql import (
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    OperationType,
    Undefined,
    execute_sync,
    get_operation_ast,
    parse,
    value_from_ast_untyped,
)

MAX_COST = 1000


def connection(rows, first, after=None, **_):
    assert 0 < first <= 250
    end = (start := int(after or 0)) + first
    return {"nodes": rows[start:end], "pageInfo": {"hasNextPage": end < len(rows), "endCursor": str(end)}}


class Operation:
    def __init__(self, request):
        self.name, self.variables = request["operationName"], request["variables"]
        self._document = parse(request["query"])
        self._node = get_operation_ast(self._document, self.name)
        definitions = self._document.definitions
        self._fragments = {d.name.value: d for d in definitions if isinstance(d, FragmentDefinitionNode)}
        self.is_mutation = self._node.operation == OperationType.MUTATION
        self.fields = self._fields(self._node)

    def idempotency_key(self):
        directives = (directive for field in self.fields.values() for directive in field.directives or ())
        return next((self._arguments(d)["key"] for d in directives if d.name.value == "idempotent"), None)

    def cost(self):
        """Scalars are free, an object costs 1, a connection 2 and its full page, and a mutation 10 more."""
        return 10 * self.is_mutation + sum(map(self._cost, self.fields.values()))

    def run(self, root, schema):
        if schema:
            options = {"variable_values": self.variables, "operation_name": self.name}
            return execute_sync(schema, self._document, root, **options).formatted
        return {"data": self._select(self._node, root)}

    def _cost(self, field):
        if not field.selection_set:
            return 0
        inner = self._fields(field)
        if "nodes" in inner:
            return 2 + self._arguments(field)["first"] * self._cost(inner["nodes"])
        return 1 + sum(map(self._cost, inner.values()))

    def _select(self, node, value):
        if value is None or not node.selection_set:
            return value
        if isinstance(value, list):
            return [self._select(node, row) for row in value]
        selected = {}
        for name, field in self._fields(node, value.get("__typename")).items():
            inner = value[name](None, **self._arguments(field)) if callable(value[name]) else value[name]
            selected[name] = self._select(field, inner)
        return selected

    def _fields(self, node, kind=None):
        fields = {}
        for part in node.selection_set.selections:
            if isinstance(part, FieldNode):
                fields[part.name.value] = part
                continue
            fragment = self._fragments[part.name.value] if isinstance(part, FragmentSpreadNode) else part
            if kind in (None, fragment.type_condition.name.value):
                fields |= self._fields(fragment, kind)
        return fields

    def _arguments(self, node):
        values = {a.name.value: value_from_ast_untyped(a.value, self.variables) for a in node.arguments or ()}
        return {name: value for name, value in values.items() if value is not Undefined}
