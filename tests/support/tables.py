"""Reading a table with every guess accepted."""

from navscope.model.declare.errors import located
from navscope.model.neuro.columns import guess_columns
from navscope.model.neuro.table import read_sheet, with_sheet


def with_table(controller, path):
    sheet = read_sheet(controller, path)
    with located(source=str(path)):
        return with_sheet(controller, sheet, guess_columns(sheet, controller.input_names if controller else ()))
