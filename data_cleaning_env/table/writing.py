"""Tables out."""

import csv
import io

from data_cleaning_env.table.table import Table


def to_csv(table: Table) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(table.names)
    writer.writerows(table.rows())
    return out.getvalue()
