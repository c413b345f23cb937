"""Dear PyGui aborts the process when it cannot open a window, so a spare process runs this first."""

import dearpygui.dearpygui as dpg

if __name__ == "__main__":
    dpg.create_context()
    dpg.create_viewport(title="navscope", width=1, height=1, min_width=1, min_height=1, decorated=False)
    dpg.setup_dearpygui()
    dpg.show_viewport()
    dpg.render_dearpygui_frame()
