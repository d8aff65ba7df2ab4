// Checks that the C# binding needs no marshalling, and has the layouts and the functions of c/released.c.

using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Navbake;

internal static unsafe class Binding
{
    private static void Require(bool holds, string what)
    {
        if (!holds)
        {
            throw new InvalidOperationException(what);
        }
    }

    private static bool IsBlittable(Type type)
    {
        if (type.IsPointer || type.IsEnum || type.IsPrimitive)
        {
            return type != typeof(bool) && type != typeof(char);
        }
        return type.IsValueType && type.GetFields().All(member => IsBlittable(member.FieldType));
    }

    private static Match[] Pins(string pins, string pattern)
    {
        Match[] found = Regex.Matches(pins, pattern, RegexOptions.Multiline).Cast<Match>().ToArray();
        Require(found.Length > 0, $"no pin matches {pattern}");
        return found;
    }

    private static void Main(string[] arguments)
    {
        string pins = File.ReadAllText(arguments[0]);
        foreach (Match pin in Pins(pins, @"^MEMBER\((\w+), (\w+), .*, (\d+)\)"))
        {
            Type type = Type.GetType("Navbake." + pin.Groups[1].Value, true);
            Require(IsBlittable(type), $"{type} is not blittable");
            Require(Marshal.OffsetOf(type, pin.Groups[2].Value).ToString() == pin.Groups[3].Value, pin.Value);
        }
        foreach (Match pin in Pins(pins, @"^FUNCTION\((\w+),"))
        {
            MethodInfo method = typeof(Native).GetMethod(pin.Groups[1].Value);
            Require(method != null, pin.Value);
            var types = method.GetParameters().Select(parameter => parameter.ParameterType);
            Require(types.All(type => IsBlittable(type) || type.IsSubclassOf(typeof(Delegate))), pin.Value);
            Marshal.Prelink(method);
        }

        NbBotOptions options;
        Native.nb_bot_options_init(&options, sizeof(NbBotOptions)).Check();
        Require(options.speed == Native.NB_AUTO, "NB_AUTO");
        try
        {
            Native.nb_world_destroy(new NbWorld()).Check();
            Require(false, "an error must throw");
        }
        catch (NavbakeException error)
        {
            Require(error.Result == NbResult.StaleId && error.Message.Contains("world"), error.Message);
        }
        Console.WriteLine("The binding has the released layouts");
    }
}
