from django.contrib.auth.decorators import permission_required

for_operators = permission_required("quakes.view_quake", raise_exception=True)
