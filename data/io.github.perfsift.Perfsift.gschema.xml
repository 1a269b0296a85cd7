<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="perfsift">
  <schema id="io.github.perfsift.Perfsift" path="/io/github/perfsift/Perfsift/">
    <key name="window-width" type="i">
      <default>1280</default>
      <summary>Width of the window, in pixels</summary>
    </key>
    <key name="window-height" type="i">
      <default>860</default>
      <summary>Height of the window, in pixels</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="recent-files" type="aay">
      <default>[]</default>
      <summary>The recordings that were opened lately, newest first</summary>
    </key>
    <key name="record-choices" type="a{sv}">
      <default>{}</default>
      <summary>What was last chosen in the Record dialog</summary>
    </key>
    <key name="recent-commands" type="a(ss)">
      <default>[]</default>
      <summary>The commands that were recorded lately and their working folders, newest first</summary>
    </key>
    <key name="sysroot" type="aay">
      <default>[]</default>
      <summary>At most one folder under which the recorded binaries are looked for</summary>
    </key>
    <key name="binary-paths" type="aay">
      <default>[]</default>
      <summary>Folders that are searched for programs and libraries</summary>
    </key>
    <key name="debug-paths" type="aay">
      <default>[]</default>
      <summary>Folders that are searched for debug files</summary>
    </key>
    <key name="source-paths" type="aay">
      <default>[]</default>
      <summary>Folders that are searched for source files</summary>
    </key>
    <key name="editor-command" type="s">
      <default>""</default>
      <summary>The command that opens a source file at a line; empty for the default application</summary>
    </key>
    <key name="intel-syntax" type="b">
      <default>false</default>
      <summary>Whether x86 instructions are spelt as Intel does</summary>
    </key>
    <key name="show-instructions" type="b">
      <default>true</default>
      <summary>Whether the Source view has the instructions beside the source</summary>
    </key>
    <key name="debuginfod" type="b">
      <default>true</default>
      <summary>Whether to download from debuginfod servers</summary>
    </key>
    <key name="debuginfod-servers" type="s">
      <default>""</default>
      <summary>Addresses, between spaces, that are asked along with those in DEBUGINFOD_URLS</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="sidebar-width" type="i">
      <default>290</default>
      <summary>Width of the list of processes, in pixels</summary>
    </key>
    <key name="process-grouping" type="s">
      <choices>
        <choice value="name"/>
        <choice value="parent"/>
        <choice value="none"/>
      </choices>
      <default>"name"</default>
      <summary>Whether the sidebar gathers processes by name, or lists them under their parents</summary>
    </key>
    <key name="result-view" type="s">
      <default>"summary"</default>
      <summary>The result view that is shown</summary>
    </key>
    <key name="hierarchy-keys" type="s">
      <default>"process,dso,symbol"</default>
      <summary>The levels of the Hierarchy view, as for --sort</summary>
    </key>
    <key name="results-share" type="d">
      <range min="0" max="1"/>
      <default>0.5</default>
      <summary>The share of the window’s height that the results take</summary>
    </key>
    <key name="label-width" type="i">
      <default>190</default>
      <summary>Width of the timeline’s labels, in pixels</summary>
    </key>
  </schema>
</schemalist>
