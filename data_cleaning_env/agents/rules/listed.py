"""Play for tasks that list their issues and offer an operation for each."""

from data_cleaning_env.agents.base import Action, Observation, action


def _is_numeric(observation: Observation, name: str) -> bool:
    shown = next(column["dtype"] for column in observation["columns"] if column["name"] == name)
    return observation["metadata"].get("expected_dtypes", {}).get(name, shown) in ("int", "float")


def _remedies(observation: Observation, kind: str, column: str) -> list[Action]:
    if kind == "missing":
        if _is_numeric(observation, column):
            fills = [action("impute_mean"), action("fill_quantity_mean")]
            return [action("fill_missing", column, strategy="median"), *fills]
        return [action("fill_missing", column, strategy="mode"), action("impute_mode")]
    dtype = observation["metadata"].get("expected_dtypes", {}).get(column)
    return {
        "duplicate": [action("drop_duplicates", column), action("remove_duplicates")],
        "wrong_dtype": [action("convert_dtype", column, target_dtype=dtype), action("fix_type_errors")],
        "inconsistent_category": [action("normalize_category", column), action("normalize_text")],
        "missing_feature": [action("create_feature", column, feature_name=column)],
        "outlier": [action("remove_outliers")],
    }[kind]


def resolve_listed_issue(observation: Observation) -> Action:
    """The allowed remedy for the first issue that waits on no other."""
    issue = next(issue for issue in observation["pending_issues"] if not issue["depends_on"])
    remedies = _remedies(observation, issue["issue_type"], issue["column"])
    return next(remedy for remedy in remedies if remedy["action_type"] in observation["metadata"]["valid_operations"])
