import io
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import soundfile


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def wav(seconds, rate=8000):
    file = io.BytesIO()
    soundfile.write(file, np.sin(np.arange(int(seconds * rate)) / 5) / 4, rate, format="WAV")
    return file.getvalue()


def parquet(rows, features=None, rows_in_group=None):
    table = pa.Table.from_pylist(rows)
    if features:
        table = table.replace_schema_metadata(
            {"huggingface": json.dumps({"info": {"features": features}})}
        )
    file = io.BytesIO()
    pq.write_table(table, file, row_group_size=rows_in_group)
    return file.getvalue()


def packed(content, path=None):
    return {"bytes": content, "path": path}
