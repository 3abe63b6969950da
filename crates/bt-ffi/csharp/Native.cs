// The functions and structs of btlab.h. A handle is a struct of one number there, and is passed here as that number.

using System;
using System.Runtime.InteropServices;

namespace BtLab
{
    static class Native
    {
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "bt_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        /// <summary>Throws if a code is an error.</summary>
        internal static int Must(int code)
        {
            if (code < 0) throw new BtException((Code)code, Text(bt_last_error()));
            return code;
        }

        internal delegate int Saver(byte[] buffer, UIntPtr capacity, out UIntPtr length);

        internal static byte[] Saved(Saver save)
        {
            Must(save(null, UIntPtr.Zero, out var length));
            var bytes = new byte[(int)length];
            Must(save(bytes, length, out length));
            return bytes;
        }

        internal static ulong Microseconds(double seconds) => checked((ulong)Math.Round(seconds * 1e6));

        internal static string Text(IntPtr pointer)
        {
            if (pointer == IntPtr.Zero) return null;
            int length = 0;
            while (Marshal.ReadByte(pointer, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(pointer, bytes, 0, length);
            return System.Text.Encoding.UTF8.GetString(bytes);
        }

        internal static byte[] Utf8(string text) => text == null ? null : System.Text.Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>Passes some strings to a call as an array of pointers, which are valid until it returns.</summary>
        internal static void With(string[] texts, Func<IntPtr[], UIntPtr, int> call)
        {
            var pins = Array.ConvertAll(texts, text => GCHandle.Alloc(Utf8(text), GCHandleType.Pinned));
            try { Must(call(Array.ConvertAll(pins, pin => pin.AddrOfPinnedObject()), (UIntPtr)texts.Length)); }
            finally { Array.ForEach(pins, pin => pin.Free()); }
        }

        [UnmanagedFunctionPointer(C)] internal delegate int Ask(IntPtr user, IntPtr node);
        [UnmanagedFunctionPointer(C)] internal delegate int Step(IntPtr user, IntPtr node, IntPtr memory);
        [UnmanagedFunctionPointer(C)] internal delegate void Enter(IntPtr user, IntPtr node, IntPtr memory);
        [UnmanagedFunctionPointer(C)] internal delegate void Exit(IntPtr user, IntPtr node, IntPtr memory, int reason);
        [UnmanagedFunctionPointer(C)] internal delegate void Serve(IntPtr user, IntPtr node);
        [UnmanagedFunctionPointer(C)] internal delegate int Conclude(IntPtr user, IntPtr node, IntPtr memory, int child);
        [UnmanagedFunctionPointer(C)] internal delegate int Choose(IntPtr user, IntPtr node, int children);
        [UnmanagedFunctionPointer(C)] internal delegate float Score(IntPtr user, IntPtr node, int child);
        [UnmanagedFunctionPointer(C)] internal delegate uint Random(IntPtr user);
        [UnmanagedFunctionPointer(C)] internal delegate int ReadKey(IntPtr user, IntPtr key, ref KeyValue value);
        [UnmanagedFunctionPointer(C)] internal delegate void WriteKey(IntPtr user, IntPtr key, IntPtr value);

        [DllImport(Library, CallingConvention = C)] static extern IntPtr bt_last_error();
        // BtCallbacks consists of its size and twelve function pointers.
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_game_new(IntPtr[] names, UIntPtr count, IntPtr[] callbacks, out ulong game);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_game_free(ulong game);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_tree_load(ulong game, byte[] bytes, UIntPtr length, out ulong tree);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_tree_free(ulong tree);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_new(ulong tree, IntPtr user, out ulong agent);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_tick(ulong agent, ulong now, out Answer answer);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_interrupt(ulong agent);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_reset(ulong agent);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_swap(ulong agent, ulong tree);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_save(ulong agent, byte[] buffer, UIntPtr capacity, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_load(ulong agent, byte[] bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_agent_free(ulong agent);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_new(ulong tree, out ulong pool);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_add(ulong pool, IntPtr user);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_tick(ulong pool, ulong now, IntPtr done);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_interrupt(ulong pool, IntPtr user);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_remove(ulong pool, IntPtr user);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_save(ulong pool, IntPtr user, byte[] buffer, UIntPtr capacity, out UIntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_load(ulong pool, IntPtr user, byte[] bytes, UIntPtr length);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_pool_free(ulong pool);

#if !BT_PLAY_ONLY
        [StructLayout(LayoutKind.Sequential)]
        internal struct Shape
        {
            public Form Form;
            public BtColor Color;
            public float Width, Height;
            public IntPtr At, Text;
        }

        [StructLayout(LayoutKind.Sequential)]
        internal struct Declaration
        {
            public IntPtr Nodes, Measures;
            public UIntPtr MeasureCount;
            public IntPtr Role;
            public uint Agents;
        }

        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_connect(ref Declaration declaration, out ulong run);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_seed32(ulong trial, out int seed);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_tree_read(ulong game, byte[] path, byte[] library, out ulong tree);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_open(byte[] experiment, byte[] folder, Opening opening, IntPtr[] settings, UIntPtr count, out ulong run);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_ask(ulong run, out ulong trial);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_progress(ulong run, out double share);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_score(ulong run, out double score);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_number(ulong run, byte[] key, out double number);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_found_better(ulong run, out int found);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_warnings(ulong run, out IntPtr warnings);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_text(ulong run, byte[] key, out IntPtr value);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_run_free(ulong run);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_seed(ulong trial, out ulong seed);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_case(ulong trial, out IntPtr name);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_agents(ulong trial, byte[] role, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_agent_new(ulong trial, byte[] role, UIntPtr index, ulong game, IntPtr user, out ulong agent);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_add(ulong trial, byte[] role, UIntPtr index, byte[] measure, double amount);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_set(ulong trial, byte[] role, UIntPtr index, byte[] measure, double value);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_tell(ulong trial);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_trial_fail(ulong trial, byte[] cause);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_begin(ulong trial, float width, float height, double frameSeconds, out int isWanted);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_scenery(ulong trial, ref Shape shape);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_plays(ulong trial, byte[] actor, byte[] role, UIntPtr index);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_pose(ulong trial, byte[] actor, float x, float y, float heading);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_show(ulong trial, byte[] actor, byte[] name, ref Shape shape);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_sense(ulong trial, byte[] actor, byte[] name, ref Shape shape);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_note(ulong trial, byte[] actor, byte[] name, byte[] words);
        [DllImport(Library, CallingConvention = C)] internal static extern int bt_replay_end_frame(ulong trial);
#endif
    }
}
