// Lets ga-run play trials of a C# game. Copy this file into your project.
//
// In Unity, derive a class from GaRunBehaviour, as BossTrials.cs does. Anywhere else, call GaRun.Serve with a function
// from JSON to JSON. Unless the game is started with --ga-run={port}:{token}, neither does anything.
using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
#if UNITY_5_3_OR_NEWER
using System.Collections;
using UnityEngine;
#endif

public sealed class GaRun : IDisposable
{
    const string Flag = "--ga-run=";

    readonly TcpClient client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true };
    readonly StreamReader reader;

    static string Argument => Array.Find(Environment.GetCommandLineArgs(), one => one.StartsWith(Flag, StringComparison.Ordinal));

    /// <summary>Whether ga-run has started this process.</summary>
    public static bool IsWanted => Argument != null;

    /// <summary>Answers trials until ga-run has gone. Returns false at once if ga-run did not start the game.</summary>
    public static bool Serve(Func<string, string> play)
    {
        if (!IsWanted) return false;
        using (var link = new GaRun())
            for (string trial; (trial = link.Receive()) != null;) link.Send(play(trial));
        return true;
    }

    public GaRun()
    {
        string[] parts = Argument.Substring(Flag.Length).Split(':');
        client.Connect(IPAddress.Loopback, int.Parse(parts[0]));
        reader = new StreamReader(client.GetStream());
        Send(parts[1]);
    }

    /// <summary>Waits for a trial, as JSON. Null once ga-run has gone.</summary>
    public string Receive() => reader.ReadLine();

    public void Send(string json)
    {
        byte[] line = Encoding.UTF8.GetBytes(json.Replace('\r', ' ').Replace('\n', ' ') + "\n");
        client.GetStream().Write(line, 0, line.Length);
    }

    public void Dispose() => client.Close();
}

#if UNITY_5_3_OR_NEWER
/// <summary>For trials that take frames. Both types are [Serializable] classes with public fields.</summary>
public abstract class GaRunBehaviour<TTrial, TResult> : MonoBehaviour where TResult : new()
{
    /// <summary>Plays one trial, as a coroutine, and fills in its result.</summary>
    protected abstract IEnumerator Play(TTrial trial, TResult result);

    protected IEnumerator Start()
    {
        if (!GaRun.IsWanted) yield break;
        DontDestroyOnLoad(gameObject);
        // Each frame is one physics step of game time, and frames pass as fast as the machine can.
        Time.captureDeltaTime = Time.fixedDeltaTime;
        QualitySettings.vSyncCount = 0;
        Application.targetFrameRate = -1;
        Application.runInBackground = true;
        // Unity would log an exception and play on, and the trial would count as if nothing had happened.
        bool hasFailed = false;
        Application.logMessageReceived += (message, trace, type) =>
        {
            if (type != LogType.Exception) return;
            hasFailed = true;
            Application.Quit(1);
        };
        using (var link = new GaRun())
        {
            for (string trial; (trial = link.Receive()) != null;)
            {
                var result = new TResult();
                yield return StartCoroutine(Play(JsonUtility.FromJson<TTrial>(trial), result));
                // What the trial has destroyed is gone a frame later.
                yield return null;
                if (hasFailed) yield break;
                link.Send(JsonUtility.ToJson(result));
            }
        }
        Application.Quit(0);
    }
}
#endif
